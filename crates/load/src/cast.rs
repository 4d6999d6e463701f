//! Who takes part in a stage, and where.

use std::sync::Arc;

use anyhow::{Context, bail};
use footfall_client::{Client, Error};
use footfall_engine::host::Setting;
use footfall_physics::ObjectId;
use footfall_wire::{ToProto, pb};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::Options;
use crate::actors::{Actor, Conduct, Dice, Door, Home, Rover, Walker};
use crate::haunt::Haunt;
use crate::target::patiently;

/// Movers of each setting whose paths are drawn.
const TRACED: usize = 48;
/// They are those within this many landblocks of the setting's first.
const TRACED_WITHIN: i32 = 4;

pub(crate) struct Cast {
    /// In order of setting, instance and landblock, so that neighbours share a stream.
    pub(crate) actors: Vec<Actor>,
    pub(crate) venue: Venue,
}

/// Where a stage took place.
#[derive(Default)]
pub(crate) struct Venue {
    pub(crate) haunts: Vec<Arc<Haunt>>,
    pub(crate) instances: u64,
    pub(crate) doors: u64,
    /// What the world lacked.
    pub(crate) notes: Vec<String>,
}

/// The movers that share one instance of one haunt.
struct Crowd {
    haunt: Arc<Haunt>,
    instance: u64,
    movers: u32,
    walkers: u32,
}

impl Cast {
    /// `run` is the top 16 bits of every id.
    pub(crate) async fn assemble(
        client: &Client,
        options: &Options,
        movers: u32,
        run: u16,
    ) -> anyhow::Result<Self> {
        let mut venue = Venue::default();
        let mut settings = Vec::new();
        for &(setting, share) in options.scenario.shares() {
            let wanted = (share * f64::from(movers)).ceil() as u32;
            let haunts = Haunt::survey(client, options, setting, wanted).await?;
            if haunts.is_empty() {
                venue.notes.push(format!("the server's world has no {}", name(setting)));
            } else {
                venue.haunts.extend(haunts.iter().cloned());
                settings.push((haunts, share));
            }
        }
        let Some(first) = venue.haunts.first() else {
            bail!("there is nowhere for movers to stand: {}", venue.notes.join("; "));
        };
        let lack_of_doors = lack_of_doors(client, options, first).await?;
        let mut casting = Casting::new(options, run, movers, lack_of_doors.is_none());
        venue.notes.extend(lack_of_doors);

        let shares = settings.iter().map(|(_, share)| *share);
        let [movers, walkers] = [movers, options.walkers].map(|n| apportion(n, shares.clone()));
        for (n, (haunts, _)) in settings.iter().enumerate() {
            casting.people(&crowds(haunts, [movers[n], walkers[n]], options.crowding), &mut venue);
        }
        Ok(Self { actors: casting.actors, venue })
    }

    /// Splits the actors into `lanes` runs that differ in length by one at most.
    pub(crate) fn deal(actors: Vec<Actor>, lanes: u32) -> Vec<Vec<Actor>> {
        let sizes = apportion(actors.len() as u32, (0..lanes).map(|_| 1.0));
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
    haunt: &Haunt,
) -> anyhow::Result<Option<String>> {
    let object = pb::Object { id: 1, setup: options.door_setup.0, ..Default::default() };
    let question =
        pb::QueryCells { object: Some(object), at: Some(haunt.locale.spots[0].to_proto()) };
    let answer = async {
        match client.call(question).await {
            Err(Error::Refused(why)) => Ok(Some(format!("there are no doors: {}", why.message))),
            answer => answer.map(|_| None),
        }
    };
    patiently(options.patience(), answer).await.context("asking about the doors' setup")
}

/// Fills as many instances of the haunts as it takes, all to the same density.
fn crowds(haunts: &[Arc<Haunt>], [movers, walkers]: [u32; 2], crowding: f64) -> Vec<Crowd> {
    /// A quarter of a server's default limit. Beyond it instances are crowded further.
    const MOST_INSTANCES: f64 = 4096.0;
    let capacity = haunts.iter().map(|haunt| haunt.capacity()).sum::<f64>() * crowding;
    let instances =
        (f64::from(movers + walkers) / capacity.max(1.0)).ceil().min(MOST_INSTANCES) as u64;
    let places = (0..instances).flat_map(|instance| haunts.iter().map(move |h| (instance, h)));
    let capacities = places.clone().map(|(_, haunt)| haunt.capacity());
    let [movers, walkers] = [movers, walkers].map(|n| apportion(n, capacities.clone()));
    let crowds = places.enumerate().map(|(n, (instance, haunt))| Crowd {
        haunt: Arc::clone(haunt),
        instance,
        movers: movers[n],
        walkers: walkers[n],
    });
    crowds.filter(|crowd| crowd.movers + crowd.walkers > 0).collect()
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

struct Casting<'a> {
    options: &'a Options,
    run: u16,
    with_doors: bool,
    dice: Dice,
    /// The rates that have yet to be given out.
    rates: Vec<f64>,
    /// Likewise. There are none unless movers report.
    conducts: Vec<Conduct>,
    actors: Vec<Actor>,
}

impl<'a> Casting<'a> {
    fn new(options: &'a Options, run: u16, movers: u32, with_doors: bool) -> Self {
        let mut dice = Dice::seed_from_u64(options.seed);
        // Evenly spaced about --hz, so that their mean is exactly that.
        let offset = |n: u32| f64::from(2 * n + 1) / f64::from(movers) - 1.0;
        let rates = (0..movers).map(|n| options.hz * (1.0 + options.hz_spread * offset(n)));
        let mut rates: Vec<_> = rates.collect();
        rates.shuffle(&mut dice);
        let mut conducts = Vec::new();
        if let Some(share) = options.cheats() {
            let cheats = (share * f64::from(movers)).round() as usize;
            conducts.extend(Conduct::CHEATS.into_iter().cycle().take(cheats));
            conducts.resize(movers as usize, Conduct::Honest);
            conducts.shuffle(&mut dice);
        }
        Self { options, run, with_doors, dice, rates, conducts, actors: Vec::new() }
    }

    /// Adds the crowds of one setting.
    fn people(&mut self, crowds: &[Crowd], venue: &mut Venue) {
        let Some(centre) = crowds.first().map(|crowd| crowd.haunt.locale.landblock) else { return };
        let is_drawn = |crowd: &Crowd| {
            let at = crowd.haunt.locale.landblock;
            let apart = (at.x() - centre.x()).abs().max((at.y() - centre.y()).abs());
            let reach = if crowd.haunt.setting == Setting::Country { TRACED_WITHIN } else { 0 };
            crowd.instance == 0 && apart <= reach
        };
        let drawn = crowds.iter().filter(|crowd| is_drawn(crowd)).count();
        for crowd in crowds {
            let traced = if is_drawn(crowd) { TRACED.div_ceil(drawn) } else { 0 };
            venue.doors += self.hang_doors(crowd);
            venue.instances = venue.instances.max(crowd.instance + 1);
            self.add_movers(crowd, traced);
        }
    }

    /// At most one door for every two movers, so that a small run is not mostly doors.
    fn hang_doors(&mut self, crowd: &Crowd) -> u64 {
        let most = if self.with_doors { crowd.movers.div_ceil(2) as usize } else { 0 };
        let doorways = crowd.haunt.locale.doorways.iter().take(most);
        for doorway in doorways.clone() {
            let door = Door::new(self.home(crowd), doorway, self.options.door_setup);
            self.actors.push(Actor::Door(Box::new(door)));
        }
        doorways.count() as u64
    }

    fn add_movers(&mut self, crowd: &Crowd, traced: usize) {
        let spots = &crowd.haunt.locale.spots;
        let first = self.dice.random_range(0..spots.len());
        for n in 0..crowd.movers as usize {
            let hz = self.rates.pop().unwrap_or(self.options.hz);
            let spot = spots[(first + n) % spots.len()];
            let rover =
                Rover::new(self.home(crowd), self.options.mover_setup, hz, spot, n < traced);
            let conduct = self.conducts.pop();
            self.actors.push(Actor::Rover(Box::new(rover.reporting(conduct))));
        }
        for n in (crowd.movers as usize..).take(crowd.walkers as usize) {
            let spot = spots[(first + n) % spots.len()];
            let walker = Walker::new(self.home(crowd), self.options.mover_setup, spot);
            self.actors.push(Actor::Walker(Box::new(walker)));
        }
    }

    /// Below the run's 16 bits an id has 24 for the actor's lives, and 24 for its number.
    fn home(&mut self, crowd: &Crowd) -> Home {
        Home {
            id: ObjectId(u64::from(self.run) << 48 | (self.actors.len() as u64 + 1)),
            instance: crowd.instance,
            haunt: Arc::clone(&crowd.haunt),
            dice: Dice::seed_from_u64(self.dice.random()),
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
