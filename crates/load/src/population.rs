//! The actors of a trial, and the spawn areas and instances that they are in.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, bail};
use footfall_client::{Client, Error};
use footfall_engine::host::Setting;
use footfall_physics::{LandblockId, ObjectId};
use footfall_wire::{ToProto, pb};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::actors::{
    ActorBase, Behaviour, LoadActor, OrderedWalker, RoutePlayer, SimulatedDoor, SimulatedMover,
};
use crate::judging_check::ensure_judged;
use crate::rng::ActorRng;
use crate::route::{Route, routes_in};
use crate::spawn_area::SpawnArea;
use crate::target::with_timeout;
use crate::{Options, Scenario};

/// Movers of each setting whose paths are drawn.
const TRACED: usize = 48;
/// They are those within this many landblocks of the setting's first.
const TRACED_WITHIN: i32 = 4;

pub(crate) struct Population {
    /// In order of setting, instance and landblock, so that neighbours share a stream.
    pub(crate) actors: Vec<LoadActor>,
    pub(crate) areas_used: AreasUsed,
}

/// The spawn areas and instances that a trial used.
#[derive(Default)]
pub(crate) struct AreasUsed {
    pub(crate) spawn_areas: Vec<Arc<SpawnArea>>,
    pub(crate) instances: u64,
    pub(crate) doors: u64,
    /// What the world lacked.
    pub(crate) notes: Vec<String>,
}

/// The movers that share one instance of one spawn area.
struct AreaInstance {
    spawn_area: Arc<SpawnArea>,
    instance: u64,
    movers: u32,
    walkers: u32,
}

impl Population {
    /// `run` is the top 16 bits of every id.
    pub(crate) async fn create(
        client: &Client,
        options: &Options,
        movers: u32,
        run: u16,
    ) -> anyhow::Result<Self> {
        let mut areas_used = AreasUsed::default();
        let mut settings = Vec::new();
        for &(setting, share) in options.scenario.shares() {
            let wanted = (share * f64::from(movers)).ceil() as u32;
            let areas = SpawnArea::survey(client, options, setting, wanted).await?;
            if areas.is_empty() {
                areas_used.notes.push(format!("the server's world has no {}", name(setting)));
            } else {
                areas_used.spawn_areas.extend(areas.iter().cloned());
                settings.push((areas, share));
            }
        }
        let Some(first) = areas_used.spawn_areas.first() else {
            bail!("there is nowhere for movers to stand: {}", areas_used.notes.join("; "));
        };
        let mut builder = PopulationBuilder::new(options, run, movers);
        if options.scenario != Scenario::Reports {
            let lack_of_doors = lack_of_doors(client, options, first).await?;
            builder.with_doors = lack_of_doors.is_none();
            areas_used.notes.extend(lack_of_doors);
        }
        for area in &areas_used.spawn_areas {
            if options.cheats().is_some() && options.world.is_some() {
                ensure_judged(client, options, area, ObjectId(u64::from(run) << 48)).await?;
            }
            if options.scenario == Scenario::Reports {
                let routes = routes_in(client, options, area).await?;
                builder.routes.insert((area.setting as u8, area.locale.landblock), routes);
            }
        }

        let shares = settings.iter().map(|(_, share)| *share);
        let [movers, walkers] = [movers, options.walkers].map(|n| apportion(n, shares.clone()));
        for (n, (areas, _)) in settings.iter().enumerate() {
            builder.add_setting(
                &fill_instances(areas, [movers[n], walkers[n]], options.crowding),
                &mut areas_used,
            );
        }
        Ok(Self { actors: builder.actors, areas_used })
    }

    /// Splits the actors into `connections` runs that differ in length by one at most.
    pub(crate) fn split(actors: Vec<LoadActor>, connections: u32) -> Vec<Vec<LoadActor>> {
        let sizes = apportion(actors.len() as u32, (0..connections).map(|_| 1.0));
        let mut actors = actors.into_iter();
        sizes.into_iter().map(|size| actors.by_ref().take(size as usize).collect()).collect()
    }
}

pub(crate) fn name(setting: Setting) -> &'static str {
    match setting {
        Setting::Country => "open country",
        Setting::Town => "town",
        Setting::Dungeon => "dungeon",
    }
}

/// Why there can be no doors, if there cannot.
async fn lack_of_doors(
    client: &Client,
    options: &Options,
    spawn_area: &SpawnArea,
) -> anyhow::Result<Option<String>> {
    let object = pb::Object { id: 1, setup: options.door_setup.0, ..Default::default() };
    let question =
        pb::QueryCells { object: Some(object), at: Some(spawn_area.locale.spots[0].to_proto()) };
    let answer = async {
        match client.call(question).await {
            Err(Error::Refused(why)) => Ok(Some(format!("there are no doors: {}", why.message))),
            answer => answer.map(|_| None),
        }
    };
    with_timeout(options.timeout(), answer).await.context("asking about the doors' setup")
}

/// Fills as many instances of the spawn areas as it takes, all to the same density.
fn fill_instances(
    areas: &[Arc<SpawnArea>],
    [movers, walkers]: [u32; 2],
    crowding: f64,
) -> Vec<AreaInstance> {
    /// A quarter of a server's default limit. Beyond it instances are crowded further.
    const MOST_INSTANCES: f64 = 4096.0;
    let capacity = areas.iter().map(|spawn_area| spawn_area.capacity()).sum::<f64>() * crowding;
    let instances =
        (f64::from(movers + walkers) / capacity.max(1.0)).ceil().min(MOST_INSTANCES) as u64;
    let places = (0..instances).flat_map(|instance| areas.iter().map(move |area| (instance, area)));
    let capacities = places.clone().map(|(_, spawn_area)| spawn_area.capacity());
    let [movers, walkers] = [movers, walkers].map(|n| apportion(n, capacities.clone()));
    let groups = places.enumerate().map(|(n, (instance, spawn_area))| AreaInstance {
        spawn_area: Arc::clone(spawn_area),
        instance,
        movers: movers[n],
        walkers: walkers[n],
    });
    groups.filter(|group| group.movers + group.walkers > 0).collect()
}

/// Splits `total` by weight, into parts that add up to it.
fn apportion(total: u32, weights: impl Iterator<Item = f64> + Clone) -> Vec<u32> {
    let whole: f64 = weights.clone().sum();
    let (mut weighed, mut given) = (0.0, 0);
    let part = |weight| {
        weighed += weight;
        let so_far = (f64::from(total) * (weighed / whole)).round() as u32;
        so_far - std::mem::replace(&mut given, so_far)
    };
    weights.map(part).collect()
}

struct PopulationBuilder<'a> {
    options: &'a Options,
    run: u16,
    with_doors: bool,
    /// By setting and landblock. There are none unless only reports are sent.
    routes: BTreeMap<(u8, LandblockId), Vec<Route>>,
    rng: ActorRng,
    /// The rates that have yet to be given out.
    rates: Vec<f64>,
    /// Likewise. There are none unless movers report.
    behaviours: Vec<Behaviour>,
    actors: Vec<LoadActor>,
}

impl<'a> PopulationBuilder<'a> {
    fn new(options: &'a Options, run: u16, movers: u32) -> Self {
        let mut rng = ActorRng::seed_from_u64(options.seed);
        // Evenly spaced about --hz, so that their mean is exactly that.
        let offset = |n: u32| f64::from(2 * n + 1) / f64::from(movers) - 1.0;
        let rates = (0..movers).map(|n| options.hz * (1.0 + options.hz_spread * offset(n)));
        let mut rates: Vec<_> = rates.collect();
        rates.shuffle(&mut rng);
        let mut behaviours = Vec::new();
        if let Some(share) = options.cheats() {
            let cheats = (share * f64::from(movers)).round() as usize;
            behaviours.extend(Behaviour::CHEATS.into_iter().cycle().take(cheats));
            behaviours.resize(movers as usize, Behaviour::Honest);
            behaviours.shuffle(&mut rng);
        }
        let (with_doors, routes, actors) = Default::default();
        Self { options, run, with_doors, routes, rng, rates, behaviours, actors }
    }

    /// Adds the movers of one setting.
    fn add_setting(&mut self, groups: &[AreaInstance], areas_used: &mut AreasUsed) {
        let Some(centre) = groups.first().map(|group| group.spawn_area.locale.landblock) else {
            return;
        };
        let is_drawn = |group: &AreaInstance| {
            let at = group.spawn_area.locale.landblock;
            let apart = (at.x() - centre.x()).abs().max((at.y() - centre.y()).abs());
            let reach =
                if group.spawn_area.setting == Setting::Country { TRACED_WITHIN } else { 0 };
            group.instance == 0 && apart <= reach
        };
        let drawn = groups.iter().filter(|group| is_drawn(group)).count();
        for group in groups {
            let traced = if is_drawn(group) { TRACED.div_ceil(drawn) } else { 0 };
            areas_used.doors += self.add_doors(group);
            areas_used.instances = areas_used.instances.max(group.instance + 1);
            self.add_movers(group, traced);
        }
    }

    /// At most one door for every two movers, so that a small run is not mostly doors.
    fn add_doors(&mut self, group: &AreaInstance) -> u64 {
        let most = if self.with_doors { group.movers.div_ceil(2) as usize } else { 0 };
        let doorways = group.spawn_area.locale.doorways.iter().take(most);
        for doorway in doorways.clone() {
            let door = SimulatedDoor::new(self.base(group), doorway, self.options.door_setup);
            self.actors.push(LoadActor::Door(door));
        }
        doorways.count() as u64
    }

    fn add_movers(&mut self, group: &AreaInstance, traced: usize) {
        let spots = &group.spawn_area.locale.spots;
        let first = self.rng.random_range(0..spots.len());
        let area = (group.spawn_area.setting as u8, group.spawn_area.locale.landblock);
        for n in 0..group.movers as usize {
            if let Some(routes) = self.routes.get(&area) {
                let (route, setup) =
                    (routes[(first + n) % routes.len()].clone(), self.options.mover_setup);
                let behaviour = self.behaviours.pop().unwrap_or(Behaviour::Honest);
                let player = RoutePlayer::new(self.base(group), setup, route, behaviour);
                self.actors.push(LoadActor::Player(player));
                continue;
            }
            let hz = self.rates.pop().unwrap_or(self.options.hz);
            let spot = spots[(first + n) % spots.len()];
            let mover = SimulatedMover::new(
                self.base(group),
                self.options.mover_setup,
                hz,
                spot,
                n < traced,
            );
            let behaviour = self.behaviours.pop();
            self.actors.push(LoadActor::Mover(mover.reporting(behaviour)));
        }
        for n in (group.movers as usize..).take(group.walkers as usize) {
            let spot = spots[(first + n) % spots.len()];
            let walker = OrderedWalker::new(self.base(group), self.options.mover_setup, spot);
            self.actors.push(LoadActor::Walker(walker));
        }
    }

    /// Below the run's 16 bits an id has 24 for the actor's lives, and 24 for its number.
    fn base(&mut self, group: &AreaInstance) -> ActorBase {
        ActorBase {
            id: ObjectId(u64::from(self.run) << 48 | (self.actors.len() as u64 + 1)),
            instance: group.instance,
            spawn_area: Arc::clone(&group.spawn_area),
            rng: ActorRng::seed_from_u64(self.rng.random()),
            // Another's world keeps its own clock.
            gives_times: self.options.scenario == Scenario::Reports && self.options.world.is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_add_up_to_the_whole_however_they_round() {
        assert_eq!(apportion(1000, [0.6, 0.25, 0.15].into_iter()), [600, 250, 150]);
        assert_eq!(apportion(1, [0.6, 0.25, 0.15].into_iter()), [1, 0, 0]);
        assert_eq!(apportion(10, [1.0; 3].into_iter()), [3, 4, 3]);
    }
}
