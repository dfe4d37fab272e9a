//! The Bevy plugin, in an app with no window.

use std::time::Duration;

use bevy::ecs::message::Messages;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use folkways::plugin::*;
use folkways::{AgentId, Answer, Ending, Happening, Project};
use tempfile::TempDir;

const SCENE: &str = "use: ants
places: {nest: , heap: }
things: {ann: {is: Ant, at: nest}, bo: {is: Ant, at: nest}}
timeline: {start: ['forage(ann, heap)', 'forage(bo, heap)']}
";
const ANTS: &str = "use crumbs\nkind Ant is Agent { crumbs: 0..9 = 0 }";
const CRUMBS: &str = "goal forage(me: Ant, to: Place) { wants done pick(me, to) }
action pick(me: Ant, to: Place) {
  needs me at to
  causes me.crumbs rises by 1
  takes 5 seconds
}";

struct Game {
    app: App,
    folder: TempDir,
    happenings: Vec<Happening>,
    problems: Vec<String>,
}

impl Game {
    fn new(crumbs: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::create_dir_all(folder.path().join("hill/kb")).unwrap();
        for (path, text) in [("scene.yaml", SCENE), ("kb/ants.kb", ANTS), ("kb/crumbs.kb", crumbs)]
        {
            std::fs::write(folder.path().join("hill").join(path), text).unwrap();
        }
        let file_path = folder.path().display().to_string();
        let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, FolkwaysPlugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(16_667)));
        app.insert_resource(Pace { speed: 30.0, budget: None });
        let mut game = Self { app, folder, happenings: Vec::new(), problems: Vec::new() };
        let open = OpenTown::new(game.project());
        game.app.insert_resource(open);
        game
    }

    fn opened() -> Self {
        let mut game = Self::new(CRUMBS);
        game.wait_for(|game| game.app.world().contains_resource::<Town>());
        game
    }

    fn project(&self) -> Handle<ProjectAsset> {
        self.app.world().resource::<AssetServer>().load("hill/scene.yaml")
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.app.update();
            let world = self.app.world_mut();
            self.happenings
                .extend(world.resource_mut::<Messages<Happened>>().drain().map(|it| it.0));
            let mut problems = world.resource_mut::<Messages<Problem>>();
            self.problems.extend(problems.drain().map(|it| it.message().to_owned()));
        }
    }

    /// Files are read and watched on other threads.
    fn wait_for(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        for _ in 0..6_000 {
            self.frames(1);
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never came; the problems were {:?}", self.problems);
    }

    fn edit(&self, crumbs: &str) {
        std::fs::write(self.folder.path().join("hill/kb/crumbs.kb"), crumbs).unwrap();
    }

    fn town(&mut self) -> Mut<'_, Town> {
        self.app.world_mut().resource_mut()
    }

    fn agent(&mut self, name: &str) -> EntityWorldMut<'_> {
        let entity = self.town().entity(&AgentId::new(name)).unwrap();
        self.app.world_mut().entity_mut(entity)
    }

    fn position(&mut self, name: &str) -> Vec3 {
        self.agent(name).get::<Transform>().unwrap().translation
    }

    fn end_order(&mut self, name: &str, ending: Ending) {
        let agent = self.agent(name);
        let (order, agent) = (agent.get::<Directed>().unwrap().orders[0].id, agent.id());
        self.app.world_mut().write_message(EndOrder { agent, order, ending });
        self.frames(1);
    }

    fn crumbs(&mut self, name: &str) -> Answer {
        self.town().ask(&format!("{name}.crumbs")).unwrap()
    }
}

#[test]
fn agents_are_entities_and_the_messages_are_the_chronicle_whatever_the_budget() {
    let mut game = Game::opened();
    game.app.insert_resource(Pace { speed: 30.0, budget: Some(1) });
    let start = game.position("ann");
    game.frames(600);
    let mut plain = Project::load(game.folder.path().join("hill")).unwrap().start(1);
    assert_eq!(plain.run_until(game.town().now()).collect::<Vec<_>>(), game.happenings);
    assert_eq!((game.crumbs("ann"), game.problems.len()), (Answer::Number(1.0), 0));
    assert!(
        game.position("ann") == on_ground(plain.frame().figures[0].position)
            && game.position("ann") != start
    );

    let made = game.town().change("creates Ant with holder = nest").unwrap().remove(0);
    let bo = game.agent("bo").insert(Hosted).id();
    game.frames(1);
    game.town().command("removes bo").unwrap();
    game.frames(1);
    assert!(game.agent(&made).contains::<Agent>() && game.app.world().get_entity(bo).is_err());
    assert_eq!(game.problems, [""; 0]);
}

#[test]
fn a_game_moves_a_hosted_entity_ends_its_orders_and_gives_it_back() {
    let mut game = Game::opened();
    let start = game.position("ann");
    game.agent("ann").insert(Hosted);
    game.frames(600);
    assert_eq!((game.crumbs("ann"), game.crumbs("bo")), (Answer::Number(0.0), Answer::Number(1.0)));
    assert_eq!(game.position("ann"), start);

    game.end_order("ann", Ending::Done);
    assert!(game.problems.pop().unwrap().contains("has not reached `heap`"));
    let walk = game.agent("ann").get::<Directed>().unwrap().orders[0].walk.clone().unwrap();
    let end = on_ground(*walk.route.last().unwrap()).with_y(2.0);
    game.agent("ann").insert(Transform::from_translation(end));
    game.end_order("ann", Ending::Done);
    assert_eq!(game.agent("ann").get::<Directed>().unwrap().orders[0].action, "pick");

    let (save, project) = (game.town().to_bytes().unwrap(), game.project());
    game.agent("ann").remove::<Hosted>();
    game.frames(20);
    assert_eq!((game.crumbs("ann"), game.position("ann")), (Answer::Number(1.0), end));
    assert!(!game.agent("ann").contains::<Directed>());

    game.app.insert_resource(OpenTown::new(project).resuming(save));
    game.frames(20);
    assert!(game.agent("ann").contains::<Hosted>() && game.position("ann") == end.with_y(0.0));
    game.end_order("ann", Ending::Done);
    assert_eq!((game.crumbs("ann"), game.problems.len()), (Answer::Number(1.0), 0));
    assert_eq!(game.app.world_mut().query::<&Agent>().iter(game.app.world()).count(), 2);
}

#[test]
fn a_body_that_falls_off_the_map_is_reported_once_and_holds_nobody_else_up() {
    let mut game = Game::opened();
    let beside = game.position("bo") + Vec3::X;
    game.agent("ann").insert((Hosted, Transform::from_xyz(f32::NAN, 0.0, 0.0)));
    game.agent("bo").insert((Hosted, Transform::from_translation(beside)));
    game.frames(1);
    game.agent("ann").insert(Transform::from_xyz(9e6, 0.0, 0.0));
    game.frames(10);
    assert_eq!(game.problems.len(), 1, "{:?}", game.problems);
    assert!(on_ground(game.town().frame().figures[1].position).distance(beside) < 0.001);
}

#[test]
fn an_edit_to_any_file_is_taken_in_and_one_with_errors_is_reported_and_left_out() {
    let mut game = Game::new("goal forage(");
    game.wait_for(|game| !game.problems.is_empty());
    game.edit(CRUMBS);
    game.wait_for(|game| game.app.world().contains_resource::<Town>());
    let (ann, _) = (game.agent("ann").id(), game.problems.drain(..));

    game.edit(&CRUMBS.replace("me.crumbs", "me.crumps"));
    game.wait_for(|game| game.problems.iter().any(|problem| problem.contains("`crumps`")));
    game.edit(&format!("{CRUMBS}\ndefine plenty = 7"));
    game.wait_for(|game| game.town().ask("plenty") == Ok(Answer::Number(7.0)));
    assert_eq!(game.agent("ann").id(), ann);
}
