//! Walks a human north in the built-in village, until a wall stops it.

use std::error::Error;

use footfall_engine::{
    Body, Engine, HUMAN, Kind, Loc, Object, ObjectId, Placement, Profile, RuleSet, Spawn, State,
    Vec3,
};

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::built_in(RuleSet::Retail);
    let id = ObjectId(0x5000_0001);
    let start = "0x80800027 [111 152 20.005]".parse::<Loc>()?.position;

    let object = Object::new(Profile::new(id, Kind::Player, State::WALKER), HUMAN);
    engine.spawn(Spawn { object, at: Body::at(start) })?;
    let mut at = engine.place(id, Placement::near(start))?.body.position;

    for _ in 0..10 {
        let moved = engine.move_to(id, at.offset(Vec3::Y), None)?;
        at = moved.body.position;
        if let Some(surface) = moved.hit {
            println!("y = {:.2}, against {surface:?}", at.origin.y);
            return Ok(());
        }
        println!("y = {:.2}", at.origin.y);
    }
    Err("nothing was in the way".into())
}
