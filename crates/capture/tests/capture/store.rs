//! Recording a live world to a folder.

use std::fs;
use std::sync::{Arc, Barrier};

use footfall_builder::{Landscape, models, outdoors};
use footfall_capture::store::{Captures, Evidence, Info, Settings, StoreError, Violation};
use footfall_capture::{Header, Line, Score};
use footfall_engine::host::{
    Command, Limits, Object, Reply, Scope, Session, Spawn, Universe, World,
};
use footfall_physics::{Body, Kind, ObjectId, Profile, RuleSet, State};
use tempfile::TempDir;

use crate::{reader, replay};

const WALKERS: u64 = 6;

/// A huddle of creatures that keep bumping into one another.
struct Play {
    universe: Universe,
    world: Arc<World>,
    session: Session,
    moves: u64,
}

impl Play {
    fn new() -> Self {
        let universe = Universe::new(Arc::new(Landscape::flat()), Limits::default());
        let world = universe.create_world("play", RuleSet::Ace).unwrap();
        let mut session = Session::new(world.clone());
        for id in 1..=WALKERS {
            let profile = Profile::new(ObjectId(id), Kind::Creature, State::WALKER);
            let at = Body::at(outdoors([45.0 + id as f32, 48.0, 0.005]));
            let spawn = Spawn { object: Object::new(profile, models::HUMAN), at };
            session.execute(&Command::from(spawn).into()).unwrap();
        }
        Self { universe, world, session, moves: 0 }
    }

    fn make_moves(&mut self, count: u64) {
        for n in self.moves..self.moves + count {
            let (x, y) = (n as f32).sin_cos();
            let (id, to) = (ObjectId(n % WALKERS + 1), outdoors([48.0 + x, 48.0 + y, 0.0]));
            self.session.execute(&Command::Move { id, to, velocity: None }.into()).unwrap();
        }
        self.moves += count;
    }

    fn record(&self, captures: &Captures) -> String {
        captures.start(&self.world, Scope::default()).unwrap().label.id
    }

    fn reject(&self, captures: &Captures, player: u64) {
        let (check, reason) = ("speed".to_owned(), "too fast".to_owned());
        let evidence = Evidence {
            player: ObjectId(player),
            violation: Violation { check, reason, from: None, to: None },
            scene: Vec::new(),
            report: Command::Get(ObjectId(player)).into(),
            reply: Reply::Done,
        };
        if captures.violations().has_room("default", ObjectId(player)) {
            captures.violations().save(&self.world, evidence);
        }
    }
}

fn open(dir: &TempDir, settings: Settings) -> Captures {
    Captures::open(Settings { dir: dir.path().into(), ..settings }, 0, Box::new(Header::default))
}

fn files(captures: &Captures, info: &Info) -> Vec<Vec<u8>> {
    let read = |number| captures.read(&info.label.id, number, 0, u64::MAX).unwrap();
    info.files.iter().map(|part| read(part.number)).collect()
}

fn replay_exactly(bytes: &[u8]) -> u64 {
    replay(bytes, Score::new(true))
}

#[test]
fn a_recording_begun_in_mid_play_holds_just_its_own_commands_and_replays_alone() {
    let (dir, mut play) = (TempDir::new().unwrap(), Play::new());
    let captures = open(&dir, Settings::default());
    play.make_moves(50);
    let id = play.record(&captures);
    play.make_moves(100);
    let info = captures.stop(&id).unwrap();
    play.make_moves(50);
    assert_eq!((info.running, info.commands, info.lost), (false, 100, 0));
    assert_eq!(replay_exactly(&files(&captures, &info).concat()), 100);
}

#[test]
fn files_rotate_at_their_cap_and_each_replays_alone() {
    let (dir, mut play) = (TempDir::new().unwrap(), Play::new());
    let captures = open(&dir, Settings { file_bytes: 65_536, files: 3, ..Settings::default() });
    let id = play.record(&captures);
    play.make_moves(1500);
    let info = captures.stop(&id).unwrap();
    let files = files(&captures, &info);
    assert!(info.files[0].number > 1, "{info:?}");
    assert_eq!((files.len(), capture_files(dir.path())), (3, 3));
    assert!(files.iter().all(|file| file.len() <= 65_536));
    let apart: u64 = files.iter().map(|file| replay_exactly(file)).sum();
    assert!(apart > 0 && replay_exactly(&files.concat()) == apart);
}

#[test]
fn a_stalled_disk_holds_up_no_move_and_leaves_a_gap_after_which_the_replay_is_exact() {
    let (dir, mut play) = (TempDir::new().unwrap(), Play::new());
    let stall = Arc::new(Barrier::new(2));
    let (stalled, dir) = (stall.clone(), dir.path().into());
    let slow_header = move || {
        stalled.wait();
        Header::default()
    };
    let settings = Settings { dir, queue_bytes: 65_536, ..Settings::default() };
    let captures = Captures::open(settings, 0, Box::new(slow_header));
    let id = play.record(&captures);
    play.make_moves(500);
    stall.wait();
    while captures.find(&id).unwrap().lost == 0 {
        play.make_moves(1);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let info = captures.stop(&id).unwrap();
    assert_eq!(info.commands + info.lost, play.moves);

    let file = files(&captures, &info).concat();
    let lines: Vec<_> = reader(&file[..]).map(Result::unwrap).collect();
    let gap = lines.iter().position(|line| matches!(line, Line::Gap { lost: 400.. })).unwrap();
    assert!(gap + 1 < lines.len());
    assert_eq!(replay_exactly(&file), info.commands);
}

#[test]
fn a_recording_ends_with_its_world() {
    let (dir, play) = (TempDir::new().unwrap(), Play::new());
    let captures = open(&dir, Settings::default());
    let id = play.record(&captures);
    play.universe.drop_world("play").unwrap();
    let ended = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        !captures.find(&id).unwrap().running
    });
    assert!(ended);
}

#[test]
fn a_restart_finds_the_captures_and_prunes_only_its_own_files() {
    let (dir, mut play) = (TempDir::new().unwrap(), Play::new());
    let settings = Settings { recordings: 1, ..Settings::default() };
    let captures = open(&dir, settings.clone());
    let id = play.record(&captures);
    play.make_moves(10);
    drop(captures);
    let (own, copy) = (dir.path().join(format!("{id}.0001.jsonl")), dir.path().join("a.1.jsonl"));
    fs::copy(&own, &copy).unwrap();

    let captures = open(&dir, settings);
    let [found] = &captures.list()[..] else { panic!("{:?}", captures.list()) };
    assert_eq!((found.world.as_str(), found.rules), ("play", Some(RuleSet::Ace)));
    assert_eq!(replay_exactly(&files(&captures, found).concat()), 10);
    captures.stop(&play.record(&captures)).unwrap();
    assert!(matches!(captures.find(&id), Err(StoreError::Unknown(_))));
    assert!(!own.exists() && copy.exists());
}

#[test]
fn a_recording_that_could_write_nothing_pushes_out_no_other() {
    let (dir, play) = (TempDir::new().unwrap(), Play::new());
    let (folder, aside) = (dir.path().join("captures"), dir.path().join("aside"));
    let settings = Settings { dir: folder.clone(), recordings: 1, ..Settings::default() };
    let captures = Captures::open(settings.clone(), 0, Box::new(Header::default));
    let good = captures.stop(&play.record(&captures)).unwrap().label.id;
    drop(captures);

    let header_that_takes_the_folder_away = move || {
        fs::rename(&folder, &aside).unwrap();
        fs::write(&folder, "").unwrap();
        Header::default()
    };
    let captures = Captures::open(settings, 0, Box::new(header_that_takes_the_folder_away));
    assert!(captures.stop(&play.record(&captures)).unwrap().error.is_some());
    assert!(captures.find(&good).is_ok());
}

#[test]
fn servers_that_share_a_folder_keep_their_own_captures_whichever_restarts_first() {
    let (dir, play) = (TempDir::new().unwrap(), Play::new());
    let settings = Settings { dir: dir.path().into(), recordings: 1, ..Settings::default() };
    let start = |port| Captures::open(settings.clone(), port, Box::new(Header::default));
    let record = |captures: &Captures| {
        let id = captures.stop(&play.record(captures)).unwrap().label.id;
        dir.path().join(format!("{id}.0001.jsonl"))
    };
    let first = record(&start(7420));
    let second = start(7430);
    let (old, new) = (record(&second), record(&second));
    assert!(first.exists() && !old.exists());
    drop(second);
    record(&start(7420));
    assert!(!first.exists() && new.exists());
}

#[test]
fn a_start_is_refused_past_the_limit_or_without_a_folder() {
    let (dir, play) = (TempDir::new().unwrap(), Play::new());
    let captures = open(&dir, Settings { running: 1, ..Settings::default() });
    let start = |captures: &Captures| captures.start(&play.world, Scope::default());
    let id = play.record(&captures);
    assert!(start(&captures).unwrap_err().to_string().contains("capture.running = 1"));
    captures.stop(&id).unwrap();
    assert!(start(&captures).is_ok());

    let dir = dir.path().join(format!("{id}.0001.jsonl"));
    let captures =
        Captures::open(Settings { dir, ..Settings::default() }, 0, Box::new(Header::default));
    assert!(start(&captures).unwrap_err().to_string().starts_with("capture.dir: cannot use"));
}

#[test]
fn no_player_can_push_out_the_evidence_about_another() {
    let (dir, play) = (TempDir::new().unwrap(), Play::new());
    let captures = open(&dir, Settings { violations: 3, ..Settings::default() });
    [1, 2, 2, 2, 2, 2].into_iter().for_each(|player| play.reject(&captures, player));
    captures.stop_all();
    let players = captures.list().into_iter().map(|info| info.label.scope.object.unwrap().0);
    assert_eq!(players.collect::<Vec<_>>(), [1, 2, 2]);
    assert_eq!(capture_files(dir.path()), 3);
}

#[test]
fn violations_are_saved_at_a_bounded_rate_that_one_player_cannot_use_up() {
    let dir = TempDir::new().unwrap();
    let captures = open(&dir, Settings { violations_per_second: 1, ..Settings::default() });
    let has_room = |player| captures.violations().has_room("default", ObjectId(player));
    let of_one = (0..1000).filter(|_| has_room(1)).count();
    let of_others = (2..1000).filter(|&player| has_room(player)).count();
    assert!((5..100).contains(&of_one) && (5..100).contains(&of_others), "{of_one} {of_others}");
}

fn capture_files(dir: &std::path::Path) -> usize {
    let names = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name != "server-0.lock").count()
}
