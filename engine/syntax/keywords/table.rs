//! Every declaration and clause of the language, and the inner words that some tool must know.
//! A new construct gets a row here. The tests then say what else it needs.

use super::Place::{self, *};
use super::{Keyword, inner, line, named};
use crate::syntax::Rule;
use crate::syntax::space::{AFFORDANCE, GOAL, KIND, MOTION, NORM, PART, PROP, TASK};

/// The blocks in which something happens, and so has consequences.
const HAPPENINGS: &[Place] = &[Action, Mishap, Outcome, Occasion];
const WITH_NEEDS: &[Place] = &[Action, Mishap, Outcome, Occasion, Event, Method, Conversation];
const WITH_EFFECTS: &[Place] = &[Action, Mishap, Outcome, Occasion, Norm, Conversation, Branch];
const WITH_WORDS: &[Place] =
    &[Action, Mishap, Outcome, Occasion, Goal, Norm, Rewording, Conversation];
const NARRATED: &[Place] =
    &[Action, Mishap, Outcome, Occasion, Goal, Norm, Rewording, Conversation, Branch, Story];
const RECALLED: &[Place] =
    &[Action, Mishap, Outcome, Occasion, Norm, Conversation, Branch, Rewording];
const PERCEIVED: &[Place] = &[Action, Mishap, Outcome, Occasion, Conversation];
const PERFORMED: &[Place] = &[Action, Conversation];
const NOTABLE: &[Place] = &[Action, Mishap, Outcome, Occasion, Goal, Norm, Conversation, Branch];

#[rustfmt::skip]
pub const KEYWORDS: &[Keyword] = &[
    // Declarations
    line("use", Rule::import, &[File], "use std/food").not_fingerprinted(),
    line("affordance", Rule::affordance, &[File], "affordance food, rest").not_fingerprinted(),
    line("thing", Rule::things, &[File], "thing well, square: Place").not_fingerprinted(),
    line("relation", Rule::relation, &[File], "relation likes(a: Agent, b: Agent) mutual"),
    line("define", Rule::definition, &[File], "define is_fast(who: Agent) = who.speed > 2"),
    line("layer", Rule::layer, &[File], "layer folk { hill, river }"),
    line("dimension", Rule::dimension, &[File], "dimension formality: 0..100 = 50"),
    line("kind", Rule::kind, &[File], "kind Monk is Agent {\n}").opens(Kind, Rule::kind_head),
    line("record", Rule::kind, &[File], "record Oath {\n}").opens(Kind, Rule::kind_head),
    line("tag", Rule::deed_tag, &[File], "tag kindness(giver: Agent, taker: Agent)"),
    line("conversation", Rule::conversation, &[File], "conversation chat(me: Agent, other: Agent) {\n  other chooses topics {\n    hail en \"Hello.\"\n  }\n}").opens(Conversation, Rule::head),
    line("story", Rule::story, &[File], "story outing(me: Agent) {\n  go(me, _)\n}").opens(Story, Rule::head),
    line("question", Rule::quiz, &[File], "question riddle(me: Agent) {\n  asks en \"Why?\"\n  right en \"So.\"\n  wrong en \"No.\"\n}").opens(Question, Rule::method_head).not_fingerprinted(),
    line("extend", Rule::extension, &[File], "extend Agent {\n  calm: number = 0\n}").opens(Kind, Rule::body_head),
    line("extend", Rule::rewording, &[File], "extend action go {\n  says fr \"En route.\"\n}").opens(Rewording, Rule::body_head).not_fingerprinted(),
    line("body", Rule::body, &[File], "body snail {\n  part foot\n}").opens(Body, Rule::body_head),
    line("prop", Rule::prop, &[File], "prop stool {\n}").opens(Prop, Rule::body_head).not_fingerprinted(),
    line("goal", Rule::goal, &[File], "goal rest(me: Agent) {\n  wants yes\n}").opens(Goal, Rule::head),
    line("action", Rule::action, &[File], "action greet(me: Agent, other: Agent) {\n}").opens(Action, Rule::head),
    line("mishap", Rule::mishap, &[File], "mishap trip(me: Agent, other: Agent) {\n}").opens(Mishap, Rule::head),
    line("event", Rule::event, &[File], "event stroll(me: Agent) {\n  steps nothing\n}").opens(Event, Rule::head),
    line("group", Rule::group, &[File], "group walkers of Agent {\n}").opens(Group, Rule::group_head),
    line("norm", Rule::norm, &[File], "norm stay(me: Agent) {\n  forbids go(me, _)\n}").opens(Norm, Rule::head),
    line("occasion", Rule::occasion, &[File], "occasion feast(me: Agent) {\n  lasts 1 hour\n}").opens(Occasion, Rule::head),
    line("motion", Rule::motion, &[File], "motion nod(other: Agent) {\n  phase down {}\n}").opens(Motion, Rule::head).not_fingerprinted(),
    line("language", Rule::language_block, &[File], "language fr {\n  forms dative\n}").opens(Language, Rule::language_head).not_fingerprinted(),
    line("test", Rule::test, &[File], "test \"Ann walks\" {\n  expect go(ann, _)\n}").opens(Test, Rule::test_head).not_fingerprinted(),

    // Clauses that several sorts of block share
    line("when", Rule::when, &[Goal, Norm, Motion, Story, Question], "when me.speed > 1"),
    line("upon", Rule::upon, &[Goal, Action, Mishap, Occasion], "upon go(me, _)").then_names(TASK),
    line("upon", Rule::upon_stir, &[Goal, Mishap], "upon doing go(me, _)").then_names(TASK),
    line("only", Rule::only_for, &[Goal, Action, Event, Conversation], "only for Agent"),
    line("only", Rule::only_within, &[Action, Event, Conversation], "only within keep_custom"),
    line("needs", Rule::needs, WITH_NEEDS, "needs me at outdoors"),
    line("otherwise", Rule::otherwise, &[Action, Event, Method, Rewording, Conversation], "otherwise en \"It is shut.\"").not_fingerprinted(),
    line("costs", Rule::costs, &[Action, Event, Method, Conversation], "costs 5"),
    line("priority", Rule::priority, &[Goal, Action, Conversation], "priority 70"),
    line("causes", Rule::effect, WITH_EFFECTS, "causes me.speed rises by 1"),
    line("creates", Rule::effect, WITH_EFFECTS, "creates 2 Thing with holder = me").then_names(KIND).not_suggested_in(Norm),
    line("removes", Rule::effect, WITH_EFFECTS, "removes me").not_suggested_in(Norm),
    line("says", Rule::says, NARRATED, "says en \"{me} bows.\"").not_fingerprinted(),
    line("speaks", Rule::speaks, WITH_WORDS, "speaks en \"Hello.\"").may_follow_a_name().not_fingerprinted(),
    line("really", Rule::meant, &[Action, Branch, Rewording], "really means en \"No.\"").not_fingerprinted(),
    line("label", Rule::label, &[Action, Conversation, Branch, Rewording], "label en \"Bow\"").not_fingerprinted(),
    line("notable", Rule::kw_notable, NOTABLE, "notable").not_fingerprinted(),

    // Looks and spots
    line("shape", Rule::shape, &[Kind, Body, Group, Motion, Prop], "shape ball (1, 1, 1) on head, colour \"#c0392b\"").not_fingerprinted(),
    line("shows", Rule::display, &[Kind, Body, Group, Prop], "shows short_hair or nothing as hair").then_names(PROP).not_fingerprinted(),
    line("colour", Rule::dye, &[Kind, Body, Group], "colour hair \"#b9b6b0\"").not_fingerprinted(),
    line("model", Rule::model_file, &[Kind, Group, Prop], "model \"monk.glb\", 1.7 high").not_fingerprinted(),
    line("bone", Rule::bone, &[Kind, Body, Group], "bone head \"skull\"").not_fingerprinted(),
    line("spot", Rule::spot, &[Kind, Prop], "spot head at (0, -0.9)").not_fingerprinted(),
    line("spots", Rule::spots, &[Kind, Prop], "spots 4 seat around 0.9, shows sit_on_seat(0.45)").not_fingerprinted(),
    line("surface", Rule::surface, &[Kind, Prop], "surface (1.2, 0.6) at (0, 0.75, 0)").not_fingerprinted(),
    line("furnished", Rule::furnished, &[Kind], "furnished with bed by the wall, one for every resident").not_fingerprinted(),
    line("at", Rule::needs_spot, PERFORMED, "at a seat of other").may_follow_a_name(),
    line("prefers", Rule::prefers_spot, &[Action, Conversation, Rewording, Motion], "prefers a seat").may_follow_a_name().not_fingerprinted(),
    line("looks", Rule::emotes, &[Action, Mishap, Outcome, Conversation, Branch, Rewording], "looks pleased").may_follow_a_name().not_fingerprinted(),

    // Actions, and what else happens
    line("occupies", Rule::occupies, PERFORMED, "occupies other"),
    line("takes", Rule::takes, &[Action], "takes 15 to 30 seconds"),
    line("uses", Rule::uses, PERFORMED, "uses legs, one of { hands, mouth }").then_names(PART),
    line("prefers", Rule::prefers, PERFORMED, "prefers hands").then_names(PART),
    line("together", Rule::together, &[Action], "together go(me, outdoors)").then_names(TASK),
    line("if", Rule::if_interrupted, &[Action], "if interrupted resume"),
    line("gives", Rule::gives_way, &[Action, Conversation, Rewording], "gives way above 80").not_fingerprinted(),
    line("follows", Rule::follows, &[Action], "follows other for up to 2 minutes"),
    line("dodges", Rule::dodges, &[Action], "dodges other"),
    line("asks", Rule::asks, PERFORMED, "asks other for news"),
    line("with", Rule::partner, PERFORMED, "with other uses mouth"),
    line("refused", Rule::refused, PERFORMED, "refused if other.speed > 2"),
    line("asked", Rule::from_afar, PERFORMED, "asked from afar"),
    line("waits", Rule::waits, PERFORMED, "waits up to 5 minutes"),
    line("shows", Rule::shows, PERFORMED, "shows wave").then_names(MOTION).may_follow_a_name().not_fingerprinted(),
    line("sees", Rule::sight, &[Action], "sees within 2 metres"),
    line("hears", Rule::hearing, &[Action], "hears nothing"),
    line("woken", Rule::woken, &[Action], "woken by sounds, hit(_, me)"),
    line("about", Rule::about_every, &[Goal, Mishap], "about every 3 days"),
    line("sometimes", Rule::outcome, &[Action, Mishap], "sometimes 5% slip instead {\n}").opens(Outcome, Rule::outcome_head),
    line("stops", Rule::stops, HAPPENINGS, "stops me"),
    line("throws", Rule::throws, HAPPENINGS, "throws me at outdoors give or take 2 metres"),
    line("speed", Rule::speed, HAPPENINGS, "speed 3"),
    line("tells", Rule::tells, &[Action, Mishap, Outcome, Occasion, Conversation, Branch], "tells anyone that me at outdoors"),
    line("heard", Rule::heard, PERCEIVED, "heard within 20 metres"),
    line("seen", Rule::seen, PERCEIVED, "seen within 100 metres"),

    // Deeds
    line("memorable", Rule::memorable, WITH_EFFECTS, "memorable 60"),
    line("recalled", Rule::recalled, RECALLED, "recalled en \"{me} bowed\"").not_fingerprinted(),
    line("counts", Rule::counts_as, WITH_EFFECTS, "counts as kindness(me, me)"),

    // Conversations
    named(Rule::utterance, &[Conversation, Branch], "me en \"Good day.\" or \"Hello.\""),
    named(Rule::menu, &[Conversation, Branch], "me chooses {\n  nod en \"Yes.\"\n}").opens(Menu, Rule::name),
    named(Rule::reply, &[Menu], "shrug en \"Perhaps.\", when me.speed > 1, once"),
    line("if", Rule::fork, &[Conversation, Branch], "if me.speed > 1 {\n  ends\n}"),
    line("back", Rule::back_to, &[Conversation, Branch], "back to topics"),
    line("ends", Rule::kw_ends, &[Conversation, Branch], "ends"),
    line("takes", Rule::per_turn, &[Conversation], "takes 5 seconds per turn"),
    named(Rule::branch, &[], "if me.speed > 1 {\n  me en \"Well.\"\n}").opens(Branch, Rule::open_brace),

    // Stories
    named(Rule::sequence, &[Story], "go(me, _) then approach(me, _) within 1 day because of it"),
    line("unless", Rule::unless, &[Story], "unless hit(_, me) between"),
    line("stakes", Rule::stakes, &[Story], "stakes 70"),

    // Goals
    line("seeks", Rule::seeks, &[Goal], "seeks food at shop: Place").then_names(AFFORDANCE),
    line("considers", Rule::considers, &[Goal], "considers 3"),
    line("claimed", Rule::claimed_by, &[Goal], "claimed by 1"),
    line("while", Rule::lasts_while, &[Goal], "while me.speed > 1"),
    line("wants", Rule::wants, &[Goal], "wants me at outdoors by 09:00"),
    line("wants", Rule::wants_done, &[Goal], "wants done go(me, _)"),
    line("again", Rule::again, &[Goal, Norm], "again after 1 hour"),
    line("lapses", Rule::lapses, &[Goal], "lapses after 10 minutes"),
    line("compulsory", Rule::kw_compulsory, &[Goal], "compulsory").not_fingerprinted(),
    line("goes", Rule::goes_by, &[Goal], "goes by go"),
    line("looks", Rule::looks_for, &[Goal], "looks for me at me.home"),

    // Events
    line("steps", Rule::steps, &[Event, Method], "steps go(me, _), go(me, outdoors)").then_names(TASK),
    line("method", Rule::method, &[Event], "method idly {\n  steps nothing\n}").opens(Method, Rule::method_head),

    // Kinds
    named(Rule::attribute, &[Kind], "hunger: 0..100 = 0 to 40, drifts 8 per hour"),
    named(Rule::starting_value, &[Kind], "speed = 2"),
    line("affords", Rule::offer, &[Kind], "affords food from 06:00 to 18:00").then_names(AFFORDANCE),
    line("holds", Rule::holds, &[Kind], "holds 3 Thing").then_names(KIND),
    line("secret", Rule::secret, &[Kind], "secret home"),
    line("news", Rule::news, &[Kind], "news place"),
    line("forget", Rule::forget, &[Kind], "forget place after 2 hours"),
    line("body", Rule::has_body, &[Kind], "body snail"),
    line("remembers", Rule::deeds_kept, &[Kind], "remembers 60 deeds"),
    line("misremembers", Rule::misremembers, &[Kind], "misremembers 10%"),
    line("imagines", Rule::imagines, &[Kind], "imagines minds 2 deep"),
    line("trusts", Rule::trusts, &[Kind], "trusts teller by 80"),
    line("crossed", Rule::crossed_by, &[Kind], "crossed by climb"),
    line("called", Rule::called, &[Kind], "called en \"a monk\"").not_fingerprinted(),

    // Groups
    named(Rule::tendency, &[Group], "formality = 60 to 90"),
    line("members", Rule::members, &[Group], "members speed > 1"),
    line("weighs", Rule::weighs, &[Group], "weighs keep_custom 1.5"),
    line("friendly", Rule::stance, &[Group], "friendly to folk hill"),
    line("wary", Rule::stance, &[Group], "wary of folk river"),
    line("avoids", Rule::avoids, &[Group], "avoids hostile ground"),
    line("policy", Rule::policy, &[Group], "policy \"walkers.rhai\""),
    line("called", Rule::gloss, &[Group], "called en \"Walkers\"").not_fingerprinted(),
    line("means", Rule::gloss, &[Group], "means en \"Those who walk.\"").not_fingerprinted(),

    // Norms
    line("among", Rule::among, &[Norm], "among Agent"),
    line("judges", Rule::judges, &[Norm], "judges anyone"),
    line("judged", Rule::found_out, &[Norm], "judged when found out"),
    line("judged", Rule::judged_by, &[Norm], "judged by Agent"),
    line("upon", Rule::arising, &[Norm], "upon me at outdoors"),
    line("mended", Rule::mended, &[Norm], "mended by go(me, _) within 5 minutes"),
    line("advice", Rule::advice, &[Norm, Rewording], "advice en \"Wait.\"").not_fingerprinted(),
    line("called", Rule::norm_title, &[Norm, Rewording], "called en \"Staying put\"").not_fingerprinted(),
    line("worth", Rule::worth, &[Norm, Question], "worth 2").not_fingerprinted(),
    line("during", Rule::during, &[Norm], "during feast(_)"),
    line("forbids", Rule::trigger, &[Norm], "forbids approach(me, _)").then_names(TASK),
    line("before", Rule::trigger, &[Norm], "before approach(me, _)"),
    line("after", Rule::trigger, &[Norm], "after approach(me, _)"),
    line("instead", Rule::trigger, &[Norm], "instead of approach(me, _)"),
    line("requires", Rule::requires, &[Norm], "requires go(me, _) within 1 minute").then_names(TASK),
    line("offence", Rule::offence, &[Norm], "offence 60"),
    line("explain", Rule::explain, &[Norm, Rewording, Question], "explain en \"One waits.\"").not_fingerprinted(),
    line("source", Rule::source, &[Norm, Question], "source \"A field guide\"").not_fingerprinted(),

    // Questions
    line("after", Rule::cue, &[Question], "after go(me, _)").then_names(TASK),
    line("asks", Rule::query, &[Question], "asks fr \"Pourquoi ?\""),
    line("right", Rule::verdict, &[Question], "right en \"Because.\""),
    line("wrong", Rule::verdict, &[Question], "wrong en \"Why not?\""),

    // Occasions
    line("every", Rule::calendar, &[Occasion], "every sunday at 10:00"),
    line("lasts", Rule::lasts, &[Occasion], "lasts 3 hours"),
    line("role", Rule::role, &[Occasion], "role guest: Agent where guest.speed > 0 pursues keep_custom(guest)"),

    // Bodies
    line("part", Rule::part, &[Body], "part horns, shell"),
    line("joint", Rule::joint, &[Body], "joint sole in foot at (0, 0, 0), pitch -10 to 10").not_fingerprinted(),
    line("looks", Rule::gaze, &[Body], "looks with head").not_fingerprinted(),
    line("holds", Rule::hands, &[Body], "holds with right_palm").not_fingerprinted(),
    line("gait", Rule::gait, &[Body], "gait slide up to 0.1").not_fingerprinted(),

    // Motions
    line("phase", Rule::phase, &[Motion], "phase rise {\n}").opens(Phase, Rule::body_head),
    line("repeats", Rule::repeats, &[Motion], "repeats from down"),
    line("stride", Rule::stride, &[Motion], "stride 1.4"),
    line("steps", Rule::footfall, &[Motion], "steps right_foot from 0% to 40%, lift 0.1"),
    named(Rule::answer, &[Motion], "other shows walk_about"),
    named(Rule::reaches, &[Phase], "right_palm to other at (0, 1, 0)"),
    named(Rule::turns, &[Phase], "head pitch -20, yaw 5"),
    line("takes", Rule::share, &[Phase], "takes 50%"),
    line("takes", Rule::lasting, &[Phase], "takes 2 seconds"),
    line("until", Rule::until, &[Phase], "until reached"),
    line("faces", Rule::faces, &[Phase], "faces other"),
    line("stands", Rule::stands, &[Phase], "stands 0.8 from other"),
    line("holds", Rule::grips, &[Phase], "holds other in right_palm"),
    line("rests", Rule::rests, &[Phase], "rests tail"),

    // Languages
    line("article", Rule::articles, &[Language], "article a \"un\", the \"le\" for masculine"),
    line("vowel", Rule::vowels, &[Language], "vowel in \"heure\", \"homme\""),
    line("consonant", Rule::vowels, &[Language], "consonant in \"onze\""),
    line("forms", Rule::forms, &[Language], "forms genitive"),
    line("joins", Rule::joins, &[Language], "joins \"de le\" as \"du\""),
    line("decimals", Rule::decimals, &[Language], "decimals \",\""),
    line("word", Rule::translation, &[Language], "word yes \"oui\""),
    line("line", Rule::stock_line, &[Language], "line leaves \"{who} part.\""),

    // Tests
    line("scene", Rule::scene_name, &[Test], "scene bakery"),
    line("given", Rule::given, &[Test], "given ann at shop"),
    line("at", Rule::scripted, &[Test], "at 18:00 ann.money becomes 0"),
    line("run", Rule::running, &[Test], "run 2 hours with 100 seeds"),
    line("expect", Rule::expectation, &[Test], "expect no buy(ann, _) in some runs").then_names(TASK | GOAL | NORM),
    line("plays", Rule::plays, &[Test], "plays ann as polite"),
    line("chooses", Rule::chooses, &[Test], "chooses bow(ann, _) when ann at shop"),
    line("always", Rule::chooses, &[Test], "always chooses wait"),

    // Words inside a line
    inner("and", Rule::kw_and).continues_an_expression().may_end_a_line(),
    inner("or", Rule::kw_or).continues_an_expression().may_end_a_line().may_start_a_line(),
    inner("not", Rule::kw_not).continues_an_expression(),
    inner("is", Rule::kw_is).continues_an_expression(),
    inner("at", Rule::kw_at).continues_an_expression(),
    inner("from", Rule::kw_from).continues_an_expression(),
    inner("sees", Rule::kw_sees).continues_an_expression(),
    inner("affords", Rule::kw_affords).continues_an_expression(),
    inner("believes", Rule::kw_believes).continues_an_expression().may_end_a_line(),
    inner("remembers", Rule::kw_remembers).continues_an_expression().then_names(TASK),
    inner("doubts", Rule::kw_doubts).continues_an_expression().then_names(TASK),
    inner("where", Rule::kw_where).may_end_a_line(),
    inner("has", Rule::kw_has).may_end_a_line(),
    inner("by", Rule::kw_by).may_end_a_line(),
    inner("of", Rule::kw_of).may_end_a_line(),
    inner("then", Rule::kw_then).may_end_a_line().may_start_a_line(),
    inner("else", Rule::kw_else).may_start_a_line(),
    inner("pursues", Rule::kw_pursues).may_start_a_line(),
    inner("a", Rule::kw_a).then_names(KIND),
    inner("an", Rule::kw_a).then_names(KIND),
    inner("optional", Rule::kw_optional).then_names(KIND),
    inner("done", Rule::kw_done).then_names(TASK),
    named(Rule::spoken, &[], "").not_fingerprinted(),
    inner("means", Rule::meaning).not_fingerprinted(),
];
