//! The engine inside a web page. It answers all that `serve` does, from files in memory, and adds
//! methods for the player and the studio in web/. Those ship with it, so its methods may change.

mod exports;
mod frames;
mod meshes;
mod review;
mod state;
mod studio;
mod visit;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::api::{Memory, Simulation};
use crate::protocol::rpc::Service;
use crate::protocol::{Failure, Holder, Params, Reply, Server, nothing_loaded, typed};
use crate::show::Show;
use studio::Studio;
use visit::{Visit, Visitor};

#[derive(Default)]
struct Page {
    server: Server<Show>,
    visitor: Visitor,
    studio: Studio,
    /// The bytes that go with the last reply: triangles, or a file to download.
    attachment: Vec<u8>,
}

impl Holder for Show {
    fn hold(simulation: Simulation) -> Self {
        Show::new(simulation, None)
    }

    fn simulation(&mut self) -> &mut Simulation {
        &mut self.playback.simulation
    }
}

/// A file's contents, which come as Base64.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Bytes(Vec<u8>);

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64.decode(text).map(Self)
    }
}

#[derive(Deserialize)]
struct NoParams {}

/// Every file that there is to be. One with no contents stays as it was.
#[derive(Deserialize)]
struct Files {
    files: Vec<(String, Option<Bytes>)>,
}

/// Reads a request's parameters as the handler's type, and gives its answer.
fn respond<P: DeserializeOwned, R: Serialize>(
    params: Params,
    handler: impl FnOnce(P) -> Result<R, Failure>,
) -> Result<Reply, Failure> {
    let answer = serde_json::to_value(handler(typed(params)?)?);
    Ok(Reply::Added(answer.expect("every key is a string")))
}

impl Page {
    fn visit(&mut self) -> Result<Visit<'_>, Failure> {
        let show = self.server.held.as_mut().ok_or_else(nothing_loaded)?;
        Ok(Visit { show, visitor: &mut self.visitor, attachment: &mut self.attachment })
    }

    fn set_files(&mut self, Files { files }: Files) {
        let earlier = self.server.files.take().unwrap_or_default();
        let files = files.into_iter().filter_map(|(path, bytes)| {
            let bytes = bytes.map(|Bytes(bytes)| bytes).or_else(|| earlier.get(path.as_ref()))?;
            Some((path.into(), bytes))
        });
        let files = Memory::new(files);
        self.studio.set_files(&files);
        self.server.files = Some(files);
    }

    fn open(&mut self, opening: visit::Opening) -> Result<state::State, Failure> {
        self.server.call("load", opening.for_load()?)?;
        self.visit()?.open(opening)
    }

    fn reload(&mut self) -> Result<state::State, Failure> {
        let directory = self.visit()?.show.playback.simulation.directory();
        self.server.call("reload", Params::new())?;
        let mut visit = self.visit()?;
        visit.show.refresh(&directory);
        Ok(visit.whole_state())
    }
}

impl Service for Page {
    fn server(&mut self) -> &mut Server<impl Holder> {
        &mut self.server
    }

    fn call(&mut self, method: &str, params: Params) -> Result<Reply, Failure> {
        match method {
            "files" => respond(params, |files| {
                self.set_files(files);
                Ok(())
            }),
            "open" => respond(params, |opening| self.open(opening)),
            "refresh" => respond(params, |NoParams {}| self.reload()),
            "tick" => respond(params, |tick| Ok(self.visit()?.tick(tick))),
            "choose" => respond(params, |choice| self.visit()?.choose(choice)),
            "skip" => respond(params, |NoParams {}| Ok(self.visit()?.skip())),
            "finish" => respond(params, |NoParams {}| Ok(self.visit()?.finish())),
            "again" => respond(params, |moment| self.visit()?.try_again(moment)),
            "review" => respond(params, |learner| self.visit()?.review(learner)),
            "follow" => respond(params, |whom| self.visit()?.follow(whom)),
            "tales" => respond(params, |NoParams {}| Ok(self.visit()?.tales())),
            "surmises" => respond(params, |NoParams {}| Ok(self.visit()?.surmises())),
            "rules" => respond(params, |NoParams {}| Ok(self.visit()?.rules())),
            "starters" => respond(params, |NoParams {}| Ok(studio::starters())),
            "starter" => respond(params, studio::starter),
            "decode" => respond(params, |file| Ok(studio::decode(file))),
            "check" => respond(params, |NoParams {}| Ok(self.studio.check())),
            "complete" => respond(params, |cursor| Ok(self.studio.complete(cursor))),
            "describe" => respond(params, |cursor| Ok(self.studio.describe(cursor))),
            "format" => respond(params, |file| self.studio.format(file)),
            "tests" => respond(params, |NoParams {}| self.studio.tests()),
            "test" => respond(params, |which| self.studio.test(which)),
            "mark" => respond(params, |class| self.studio.mark(class)),
            "publish" => respond(params, |order| {
                self.attachment = self.studio.publish(order)?;
                Ok(())
            }),
            _ => self.server.call(method, params),
        }
    }
}
