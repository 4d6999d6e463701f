//! The judge in live worlds under the retail rules, a few reports at a time, and seeded play.

mod adversary;
mod arrivals;
mod changes;
mod corrections;
mod doors;
mod height;
mod honest;
mod maps;
mod missing_data;
mod movement_budget;
mod outages;
mod policy;
mod private_scene;
mod reasons;
mod repeatable;
mod sealed_rooms;
mod solid;
mod speed;
mod test_world;
mod way;
