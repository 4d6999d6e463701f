//! Explaining a walk: its route, and where it ended.

use footfall_engine::host::{Command, QueryWalk, Request, Session, Trip};
use footfall_walker::{Cause, Ending};

use crate::details::Details;
use crate::motion::spheres_of;
use crate::picture::{Neighbourhood, Picture};
use crate::words::{self, AsText, capitalised, place};

pub(crate) fn details(session: &mut Session, request: &Request, trip: &Trip) -> Option<Details> {
    let Command::QueryWalk(query) = &request.command else { return None };
    let QueryWalk { object, from, to, .. } = &**query;
    let (start, end) = (&from.position, &trip.body.position);
    let around = Neighbourhood::of(session, request, start, [to].into_iter().chain(&trip.path));
    let obstacle = trip.ending.cause().and_then(Cause::obstacle).map(|it| around.named_surface(it));

    let (walker, metres) =
        (capitalised(&words::object(&object.profile)), words::length(&trip.path));
    let (at, seconds, left) = (place(end), trip.seconds, end.displacement_to(to).length());
    let summary = match trip.ending {
        Ending::Arrived => {
            format!("{walker} walked {metres:.1} m in {seconds:.1} s, and arrived at {at}.")
        }
        Ending::Unreachable(cause) | Ending::Blocked(cause) => format!(
            "{walker} did not arrive, because {}: it ended at {at}, {left:.1} m from its goal.",
            reason(cause, obstacle.as_ref().map_or("something", |it| &it.name))
        ),
    };
    let facts = vec![
        ("From", format!("{start:#}, {}", words::footing(from))),
        (
            "Goal",
            format!("{to:#}, {:.1} m away in a straight line", start.displacement_to(to).length()),
        ),
        ("Ended", format!("{end:#}, {}", words::footing(&trip.body))),
        ("Outcome", format!("{}, after {metres:.1} m and {seconds:.1} s", trip.ending)),
        ("Route", words::itinerary(&trip.path)),
    ];

    let mut picture = Picture::new(start, &spheres_of(session, object)?);
    picture.captions = ["to the goal", "route"];
    picture.set_wanted(to);
    picture.add_path(trip.path.iter().copied());
    picture.add_surroundings(&around, Some(object.profile.id));
    picture.highlight(obstacle, None);
    let route = trip.path.iter().copied().map(AsText).collect();
    Some(Details { summary, facts, route, picture: Some(picture), ..Details::default() })
}

fn reason(cause: Cause, obstacle: &str) -> String {
    let plain = match cause {
        Cause::ClosedDoor(_) => return format!("the only route leads through {obstacle}"),
        Cause::Obstructed(_) => return format!("{obstacle} stayed in its way"),
        Cause::NoRoute => "there is no route for a body of its size",
        Cause::NoRoomAtGoal => "it could not stand at the goal, which is in a solid or in the air",
        Cause::TooFar => "the goal is further off than a walker searches",
        Cause::TargetGone => "what it followed is gone",
        Cause::Outrun => "what it followed kept ahead of it",
        Cause::NoFooting => "it found no ground to stand on",
        Cause::PlannerBusy => "its turn to plan did not come in time",
        Cause::Hole => "it touched a missing or damaged record of the data",
    };
    plain.to_owned()
}
