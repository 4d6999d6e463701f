//! The record, told of made-up verdicts.

use std::path::Path;
use std::sync::Arc;

use footfall_physics::{CellId, ObjectId, Position, Vec3};
use footfall_proto::v1::{self as pb, Review};
use footfall_record::{Blocker, Finding, Intake, Judged, Record, Settings, now};
use parking_lot::Mutex;

const DAY: f64 = 86_400.0;
const DOOR: ObjectId = ObjectId(0x7000_000A);

/// A record with one world, whose times are in seconds before or after `start`.
struct Game {
    record: Record,
    intake: Arc<Intake>,
    alerts: Arc<Mutex<Vec<String>>>,
    start: f64,
}

fn road(metres: f32) -> Position {
    Position::new(CellId::new(0xA9B4_0019).unwrap(), Vec3::new(84.0, metres, 94.0))
}

fn finding(check: &'static str, is_reject: bool) -> Finding {
    let (reason, before, has_place) = (format!("it failed {check}"), Vec::new(), check != "speed");
    Finding { is_reject, check, has_place, reason, is_corrected: false, blocker: None, before }
}

fn through_door(solid_since: f64) -> Finding {
    let blocker = Blocker {
        id: DOOR,
        name: format!("door {DOOR}"),
        at: road(5.0),
        solid_since,
        has_opened: false,
    };
    Finding { blocker: Some(blocker), ..finding("door", true) }
}

impl Game {
    fn new() -> Self {
        Self::with(Settings::default(), Path::new(""))
    }

    fn with(settings: Settings, folder: &Path) -> Self {
        let alerts = Arc::new(Mutex::new(Vec::new()));
        let heard = alerts.clone();
        let announce = Box::new(move |_: Option<&str>, text: &str| heard.lock().push(text.into()));
        let record = Record::new(settings, folder, announce);
        Self { intake: record.intake("live", true), record, alerts, start: now() }
    }

    fn report(&self, player: u64, clock: f64) -> Judged {
        let (player, time) = (ObjectId(player), self.start + clock);
        Judged { player, instance: 0, at: road(7.1), epoch: 1, clock, time }
    }

    fn fail(&self, player: u64, clock: f64, finding: Finding) {
        self.intake.found(&self.report(player, clock), finding);
    }

    /// Each player's id and score.
    fn ranking(&self) -> Vec<(u64, f64)> {
        let asked = pb::ListPlayersRequest { world: "live".into(), ..Default::default() };
        let players = self.record.players(&asked).unwrap().players;
        players.iter().map(|it| (it.id, (it.score * 10.0).round() / 10.0)).collect()
    }

    fn places(&self) -> Vec<pb::RecordedPlace> {
        let asked = pb::ListPlacesRequest { world: "live".into(), ..Default::default() };
        self.record.places(&asked).unwrap().places
    }

    fn incidents(&self, asked: pb::ListIncidentsRequest) -> Vec<pb::Incident> {
        let asked = pb::ListIncidentsRequest { world: "live".into(), ..asked };
        self.record.incidents(&asked).unwrap().incidents
    }

    fn ids(&self, asked: pb::ListIncidentsRequest) -> Vec<u64> {
        self.incidents(asked).iter().map(|it| it.id).collect()
    }

    fn review(&self, id: u64, review: Review, pinned: Option<bool>) {
        let (world, review) = ("live".into(), review.into());
        let asked = pb::ReviewIncidentRequest { world, id, review, note: None, pinned };
        self.record.review(&asked, "mod", &|capture| Some(capture.into())).unwrap();
    }

    fn readiness(&self) -> pb::GetReadinessResponse {
        self.record.readiness(&pb::GetReadinessRequest { world: "live".into(), hours: 0 }).unwrap()
    }

    fn expire(&self, seconds_later: f64) {
        (0..4).for_each(|_| self.record.maintain(self.start + seconds_later));
    }
}

#[test]
fn one_blink_and_a_minute_of_speeding_are_each_one_incident() {
    let game = Game::new();
    (0..60).for_each(|second| game.fail(1, second.into(), finding("speed", second >= 5)));
    game.fail(1, 100.0, Finding { before: vec![(99.0, road(4.0))], ..through_door(40.0) });
    game.intake.accepted(&game.report(1, 101.0));

    let [blink, speeding] = &game.incidents(Default::default())[..] else { panic!() };
    assert_eq!(
        (speeding.rejects, speeding.suspects, speeding.ended - speeding.began),
        (55, 5, 59.0)
    );
    assert_eq!((&*blink.obstacle, blink.shut_seconds), ("door 0x7000000A", Some(60.0)));
    assert_eq!(blink.at.as_ref().unwrap().coordinates, "42.1N, 33.6E");
    let asked = pb::GetIncidentRequest { world: "live".into(), id: blink.id };
    let path = game.record.incident(&asked).unwrap().path;
    let path: Vec<_> = path.iter().map(|it| (it.seconds, &*it.verdict)).collect();
    assert_eq!(path, [(-1.0, ""), (0.0, "reject"), (1.0, "")]);
}

#[test]
fn a_score_weighs_proof_above_suspicion_halves_in_a_week_and_follows_reviews() {
    let game = Game::new();
    game.fail(1, -7.0 * DAY, finding("speed", true));
    game.fail(2, 0.0, finding("speed", true));
    (0..3).for_each(|minute| game.fail(3, f64::from(minute - 3) * 60.0, finding("speed", false)));
    assert_eq!(game.ranking(), [(2, 10.0), (1, 5.0), (3, 3.0)]);

    game.review(2, Review::Dismissed, None);
    game.review(1, Review::Confirmed, None);
    assert_eq!(game.ranking(), [(1, 10.0), (3, 3.0), (2, 0.0)]);
    game.review(2, Review::Open, None);
    assert!(game.ranking().contains(&(2, 10.0)));
}

#[test]
fn a_door_that_stops_three_accounts_is_marked_and_excuses_them() {
    let game = Game::new();
    for (player, account) in [(1, "ann"), (2, "ANN"), (3, "bea")] {
        game.intake.name(ObjectId(player), "", account, game.start);
        game.fail(player, 0.0, through_door(-60.0));
    }
    assert!(!game.places()[0].marked, "two characters of one account are one witness");

    game.fail(4, 0.0, through_door(-60.0));
    game.fail(5, 0.0, finding("speed", true));
    let [door] = &game.places()[..] else { panic!() };
    assert_eq!((door.marked, door.players, &*door.obstacle), (true, 4, "door 0x7000000A"));
    assert_eq!(game.ranking()[..2], [(5, 10.0), (1, 0.0)]);
    assert!(game.alerts.lock()[0].starts_with("4 players have failed the door check by door 0x7"));
    let readiness = game.readiness();
    assert_eq!(readiness.players.map(|it| (it.players, it.wrongly)), Some((5, 4)));
    assert_eq!((readiness.judged, readiness.open_incidents), (5, 1));
    assert!(readiness.advice.starts_with("Not safe"));

    game.review(4, Review::Confirmed, None);
    assert!(!game.places()[0].marked, "a confirmed cheat is no witness");
}

#[test]
fn those_who_failed_at_a_door_stay_excused_once_it_is_mended_and_later_ones_count() {
    let game = Game::new();
    (1..=3).for_each(|player| game.fail(player, 0.0, through_door(-60.0)));
    let mut mended = through_door(50.0);
    mended.blocker.as_mut().unwrap().has_opened = true;
    game.fail(4, 100.0, mended);

    assert!(!game.places()[0].marked);
    assert_eq!(game.ranking(), [(4, 10.0), (1, 0.0), (2, 0.0), (3, 0.0)]);
    let open = pb::ListIncidentsRequest { review: Review::Open.into(), ..Default::default() };
    assert_eq!(game.ids(open), [4]);
}

#[test]
fn it_is_not_safe_to_enforce_while_many_reports_go_unjudged() {
    let game = Game::new();
    (0..20).for_each(|second| game.intake.accepted(&game.report(1, second.into())));
    (0..9).for_each(|_| game.intake.unjudged(&game.report(2, 0.0), "exempt", ""));
    assert!(game.readiness().is_safe);

    (0..3).for_each(|_| game.intake.unjudged(&game.report(3, 0.0), "data", ""));
    let readiness = game.readiness();
    assert!(!readiness.is_safe && readiness.advice.contains("3 of 23 reports could not be judged"));
}

#[test]
fn a_record_that_was_closed_is_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let game = Game::with(Settings::default(), folder.path());
    game.fail(1, 0.0, finding("speed", true));
    assert_eq!(game.ranking().len(), 1);

    game.record.close();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn cheats_cannot_have_a_door_marked_that_is_seen_to_move_or_ground_that_most_pass() {
    let game = Game::new();
    (1..=3).for_each(|player| game.fail(player, 0.0, through_door(-60.0 * player as f64)));
    game.fail(4, 0.0, finding("way", true));
    (10..20).for_each(|player| game.intake.accepted(&game.report(player, 1.0)));
    (5..=6).for_each(|player| game.fail(player, 2.0, finding("way", true)));

    let places: Vec<_> = game.places().iter().map(|it| (it.players, it.marked)).collect();
    assert_eq!(places, [(3, false), (3, false)]);
}

#[test]
fn staff_are_told_once_when_a_score_passes_the_threshold() {
    let game = Game::new();
    let alerts = |after| game.record.alerts(&pb::ListAlertsRequest { world: "live".into(), after });
    let before = alerts(0).latest;
    game.intake.name(ObjectId(1), "Sly\nFox", "", game.start);
    (0..4).for_each(|minute| game.fail(1, f64::from(minute) * 60.0, finding("speed", true)));
    game.record.flush(now());

    let told =
        "Sly Fox (0x00000001) has a score of 20, from 2 incidents. The latest: it failed speed.";
    assert_eq!(alerts(before).alerts, [told]);
    assert_eq!(alerts(alerts(before).latest).alerts, [""; 0]);
}

#[test]
fn incidents_are_filtered_and_paged() {
    let game = Game::new();
    for (minute, player) in (0..).zip([1, 2, 1, 2, 1, 2]) {
        let what = if minute < 4 { through_door(0.0) } else { finding("speed", true) };
        game.fail(player, f64::from(minute) * 60.0, what);
    }
    game.review(3, Review::Dismissed, None);
    let all = pb::ListIncidentsRequest::default;
    let [open, dismissed] = [Review::Open, Review::Dismissed].map(i32::from);

    assert_eq!(game.ids(pb::ListIncidentsRequest { before: 5, limit: 2, ..all() }), [4, 3]);
    assert_eq!(game.ids(pb::ListIncidentsRequest { player: 1, review: open, ..all() }), [5, 1]);
    assert_eq!(game.ids(pb::ListIncidentsRequest { review: dismissed, ..all() }), [3]);
    assert_eq!(game.ids(pb::ListIncidentsRequest { check: "speed".into(), ..all() }), [6, 5]);
    assert_eq!(game.ids(pb::ListIncidentsRequest { place: 1, before: 4, ..all() }), [3, 2, 1]);
    assert_eq!(game.ids(pb::ListIncidentsRequest { place: 1, player: 2, ..all() }), [4, 2]);
}

#[test]
fn what_is_old_goes_unless_it_is_pinned_with_its_capture() {
    let game = Game::new();
    for player in [1, 2] {
        game.intake.captured(ObjectId(player), format!("capture-{player}"));
        game.fail(player, 0.0, through_door(0.0));
    }
    game.review(2, Review::Unspecified, Some(true));

    game.expire(89.0 * DAY);
    assert_eq!(game.ids(Default::default()), [2, 1]);
    game.expire(91.0 * DAY);
    assert_eq!((game.ids(Default::default()), game.places()[0].players), (vec![2], 1));
    let pinned = pb::GetIncidentRequest { world: "live".into(), id: 2 };
    assert_eq!(game.record.pinned_capture(&pinned).unwrap().unwrap(), b"capture-2");
}

#[test]
fn one_worlds_flood_pushes_out_only_its_own_and_a_temporary_world_leaves_nothing() {
    let game = Game::with(Settings { incidents: 10, ..Settings::default() }, Path::new(""));
    game.fail(1, -DAY, finding("speed", true));
    for intake in [game.record.intake("flood", true), game.record.intake("load-1", false)] {
        (1..100).for_each(|player| intake.found(&game.report(player, 0.0), finding("speed", true)));
    }
    game.expire(10.0);

    assert_eq!(game.ids(Default::default()).len(), 1);
    let flood = pb::ListIncidentsRequest { world: "flood".into(), ..Default::default() };
    assert_eq!(game.record.incidents(&flood).unwrap().incidents.len(), 10);
    assert_eq!(game.record.worlds().unwrap(), ["flood", "live"]);
}

#[test]
fn what_cannot_be_written_waits_and_staff_are_told() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("record.sqlite");
    std::fs::write(&file, "This is no database, and it is not footfall's to overwrite.").unwrap();
    let game = Game::with(Settings::default(), folder.path());
    game.fail(1, 0.0, finding("speed", true));
    game.record.flush(game.start);
    assert!(game.record.problem().unwrap().contains("not a database"));

    std::fs::remove_file(file).unwrap();
    game.record.flush(game.start + 5.0);
    assert_eq!((game.record.problem(), game.ranking()), (None, vec![(1, 10.0)]));
    let alerts = game.alerts.lock();
    assert!(alerts[0].starts_with("Judging goes on") && alerts[1].ends_with("written again."));
}

#[test]
fn the_file_of_a_newer_release_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let db = rusqlite::Connection::open(folder.path().join("record.sqlite")).unwrap();
    db.pragma_update(None, "user_version", 999).unwrap();

    let refused = Game::with(Settings::default(), folder.path()).record.worlds().unwrap_err();
    assert_eq!(refused.to_string(), "the record has format 999, which only a newer footfall reads");
}
