//! How the cost of opening, reading one room and checking grows with the cell file.

use divan::Bencher;
use footfall_dat::Dats;
use footfall_dat::check::check;
use footfall_dat_testkit::{HALL, Pair};
use footfall_physics::CellId;
use footfall_physics::records::Source;
use tempfile::TempDir;

/// The last is as many records as the game's two files hold together.
const ROOMS: [u32; 3] = [1_000, 88_000, 885_000];

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}

fn folder(rooms: u32) -> (TempDir, Dats) {
    let dir = TempDir::new().expect("a temporary folder");
    Pair::with_rooms(rooms).write(dir.path()).expect("room for the files");
    let dats = Dats::open(dir.path()).expect("sound files");
    (dir, dats)
}

#[divan::bench(args = ROOMS)]
fn open(bencher: Bencher, rooms: u32) {
    let (dir, _) = folder(rooms);
    bencher.bench(|| Dats::open(dir.path()).expect("sound files"));
}

#[divan::bench(args = ROOMS)]
fn read_one_room(bencher: Bencher, rooms: u32) {
    let (_dir, dats) = folder(rooms);
    let hall = CellId::new(HALL).expect("a room");
    bencher.bench(|| dats.room(hall).expect("a sound room"));
}

#[divan::bench(args = ROOMS, sample_count = 3)]
fn check_everything(bencher: Bencher, rooms: u32) {
    let (_dir, dats) = folder(rooms);
    bencher.bench(|| check(&dats, 10, &mut |_, _| {}));
}
