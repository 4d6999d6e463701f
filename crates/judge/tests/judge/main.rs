//! The judge in live worlds under the retail rules, a few reports at a time.

mod arrivals;
mod changes;
mod client;
mod closed_loop;
mod corrections;
mod doors;
mod game;
mod height;
mod missing_data;
mod movement_budget;
mod outages;
mod policy;
mod reasons;
mod repeatable;
mod solid;
mod speed;
mod test_world;
mod way;
