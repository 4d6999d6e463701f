//! The built-in world with its doors closed, and a player to ask about.

use std::sync::{Arc, LazyLock};

use footfall_builder::builtin::{self, Sites};
use footfall_builder::models;
use footfall_engine::host::{
    Command, Limits, Object, QueryMove, QueryPlace, Reply, Session, Spawn, Universe,
};
use footfall_explain::{Explanation, explain};
use footfall_physics::{Body, Kind, ObjectId, Placement, Position, Profile, RuleSet, State, Vec3};
use serde_json::Value;

pub(crate) static SITES: LazyLock<Sites> = LazyLock::new(builtin::sites);
pub(crate) const PLAYER: ObjectId = ObjectId(0x5000_0001);
pub(crate) const INN_DOOR: ObjectId = ObjectId(0x7000_0001);

pub(crate) fn human(id: ObjectId) -> Object {
    Object::new(Profile::new(id, Kind::Player, State::WALKER), models::HUMAN)
}

pub(crate) fn doors() -> impl Iterator<Item = Command> {
    builtin::doors().into_iter().map(|door| {
        let profile = Profile::new(door.id, Kind::Door, State::HAS_PHYSICS_BSP);
        Spawn { object: Object::new(profile, models::DOOR), at: Body::at(door.position) }.into()
    })
}

pub(crate) struct TestVillage(pub(crate) Session);

impl TestVillage {
    pub(crate) fn new() -> Self {
        let universe = Universe::new(Arc::new(builtin::world()), Limits::default());
        let mut village = Self(Session::new(universe.create_world("w", RuleSet::Retail).unwrap()));
        doors().for_each(|door| drop(village.run(door)));
        village
    }

    pub(crate) fn run(&mut self, command: impl Into<Command>) -> Reply {
        self.0.execute(&command.into().into()).unwrap()
    }

    pub(crate) fn body_after(&mut self, query: impl Into<Command>) -> Body {
        let Reply::Resolution(resolution) = self.run(query) else { panic!("not a transition") };
        resolution.body
    }

    pub(crate) fn stand(&mut self, at: Position) -> Body {
        self.body_after(QueryPlace { object: human(PLAYER), placement: Placement::near(at) })
    }

    pub(crate) fn explain(&mut self, command: impl Into<Command>) -> Explanation {
        explain(&mut self.0, "scene", &command.into().into())
    }

    /// Stands the player at `from`, and explains a move `by` so much.
    pub(crate) fn explain_move(&mut self, from: Position, by: [f32; 3]) -> Explanation {
        let from = self.stand(from);
        self.explain(push(from, by))
    }
}

pub(crate) fn push(from: Body, by: [f32; 3]) -> QueryMove {
    QueryMove { object: human(PLAYER), from, to: from.position.offset(Vec3::from(by)) }
}

pub(crate) fn json(value: &impl serde::Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Every event of this kind, at any depth.
pub(crate) fn events(explanation: &Explanation, kind: &str) -> Vec<Value> {
    let mut open = json(explanation)["sub_steps"].as_array().unwrap().clone();
    let mut found = Vec::new();
    while let Some(event) = open.pop() {
        open.extend(event["events"].as_array().into_iter().flatten().cloned());
        found.extend((event["event"] == kind).then_some(event));
    }
    found
}

/// How many elements of a picture, outside its legend, have this class. It must be sound XML.
pub(crate) fn drawn(svg: &str, class: &str) -> usize {
    let document = roxmltree::Document::parse(svg).unwrap();
    let has_class = |node: &roxmltree::Node| {
        node.attribute("class").is_some_and(|all| all.split(' ').any(|own| own == class))
            && !node.parent().is_some_and(|parent| parent.has_tag_name("g"))
    };
    document.descendants().filter(has_class).count()
}

#[track_caller]
pub(crate) fn assert_says(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
}
