//! `footfall record`: reads a running server's record, and reviews its incidents.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Result, bail};
use footfall_client::{Client, proto};
use footfall_engine::host::Check;
use footfall_physics::ObjectId;
use serde::Serialize;

use crate::table::Table;

/// The most rows that the server gives at once.
const PAGE: u32 = 1000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's gRPC address.
    #[arg(long, global = true, value_name = "ADDR", default_value = "127.0.0.1:7420")]
    server: String,
    #[command(flatten)]
    connection: crate::connection::Connection,
    /// The world.
    #[arg(long, global = true, value_name = "NAME", default_value = "default")]
    world: String,
    /// Print JSON.
    #[arg(long, global = true, conflicts_with = "csv")]
    json: bool,
    /// Print CSV, for a spreadsheet.
    #[arg(long, global = true)]
    csv: bool,
    /// The most rows to print [default: 50 in a table; all as JSON or CSV].
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the players who have incidents, the highest score first.
    Players {
        /// Only the one with this id, or those whose name or account holds this, with or without incidents.
        search: Option<String>,
    },
    /// List the places where players fail, the likely faults of the data or the mirror first.
    Places,
    /// List incidents, the newest first.
    Incidents {
        /// Only this player's: a name, or an id such as 0x50000001.
        #[arg(long)]
        player: Option<String>,
        /// Only those at this place, by its number in `places`.
        #[arg(long, value_name = "N")]
        place: Option<u64>,
        /// Only those of this check, such as door.
        #[arg(long, value_parser = Check::ALL.map(Check::name))]
        check: Option<String>,
        /// Only those with this review.
        #[arg(long)]
        review: Option<Review>,
    },
    /// Say how many players would have been pulled back, by which check and where.
    Readiness {
        /// The period, which ends now.
        #[arg(long, value_name = "N", default_value_t = 168, value_parser = clap::value_parser!(u32).range(1..))]
        hours: u32,
    },
    /// Confirm or dismiss an incident, give it a note, or pin it against expiry.
    Review {
        /// Its number in `incidents`.
        incident: u64,
        /// What it was.
        #[arg(required_unless_present_any = ["note", "pinned"])]
        review: Option<Review>,
        /// For other moderators.
        #[arg(long)]
        note: Option<String>,
        /// Whether to keep it for good, with a copy of its capture.
        #[arg(long, value_name = "BOOL")]
        pinned: Option<bool>,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Review {
    /// Cheating. It counts double.
    Confirmed = proto::Review::Confirmed as isize,
    /// Not cheating. It counts for nothing.
    Dismissed = proto::Review::Dismissed as isize,
    /// Not reviewed. In a list, only those that count and have a reject.
    Open = proto::Review::Open as isize,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let client = args.connection.to(&args.server)?.connect().await?.in_world(&args.world);
        args.act(&client).await
    })?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    async fn act(&self, client: &Client) -> Result<()> {
        let number = |review: &Option<Review>| review.map_or(0, |review| review as i32);
        match &self.action {
            Action::Players { search } => {
                let search = search.clone().unwrap_or_default();
                let player = id_in(&search).unwrap_or(0);
                let asked = proto::ListPlayersRequest { player, search, ..Default::default() };
                let page = async |so_far: &[_], limit| {
                    let (offset, asked) = (so_far.len() as u32, asked.clone());
                    let asked = proto::ListPlayersRequest { offset, limit, ..asked };
                    Ok(client.list_players(asked).await?.players)
                };
                self.print_list(&self.pages(page).await?, players)
            }
            Action::Places => {
                let page = async |so_far: &[_], limit| {
                    let offset = so_far.len() as u32;
                    let asked = proto::ListPlacesRequest { offset, limit, ..Default::default() };
                    Ok(client.list_places(asked).await?.places)
                };
                self.print_list(&self.pages(page).await?, places)
            }
            Action::Incidents { player, place, check, review } => {
                let asked = proto::ListIncidentsRequest {
                    player: player_id(client, player.as_deref()).await?,
                    place: place.unwrap_or(0),
                    check: check.clone().unwrap_or_default(),
                    review: number(review),
                    ..Default::default()
                };
                let page = async |so_far: &[proto::Incident], limit| {
                    let before = so_far.last().map_or(0, |last| last.id);
                    let asked = proto::ListIncidentsRequest { before, limit, ..asked.clone() };
                    Ok(client.list_incidents(asked).await?.incidents)
                };
                self.print_list(&self.pages(page).await?, incidents)
            }
            &Action::Readiness { hours } => {
                let asked = proto::GetReadinessRequest { hours, ..Default::default() };
                let answer = client.get_readiness(asked).await?;
                if self.is_for_people() {
                    writeln!(io::stdout(), "{}\n", summary(&answer))?;
                }
                self.print(&answer, &pulled_back(&answer))
            }
            Action::Review { incident, review, note, pinned } => {
                let (id, review, note, pinned) = (*incident, number(review), note.clone(), *pinned);
                let asked =
                    proto::ReviewIncidentRequest { world: String::new(), id, review, note, pinned };
                let changed = client.review_incident(asked).await?.incident;
                self.print_list(changed.as_slice(), incidents)
            }
        }
    }

    fn is_for_people(&self) -> bool {
        !(self.json || self.csv)
    }

    /// `page` is given the rows so far, and how many more to fetch.
    async fn pages<T>(&self, page: impl AsyncFn(&[T], u32) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let most = self.limit.unwrap_or(if self.is_for_people() { 50 } else { u32::MAX });
        let mut rows = Vec::new();
        loop {
            let wanted = PAGE.min(most - rows.len() as u32);
            let more = page(&rows, wanted).await?;
            let is_last = more.len() < wanted as usize;
            rows.extend(more);
            if is_last || rows.len() >= most as usize {
                return Ok(rows);
            }
        }
    }

    fn print_list<T: Serialize>(&self, rows: &[T], table: fn(&[T]) -> Table) -> Result<()> {
        if rows.is_empty() && self.is_for_people() {
            eprintln!("nothing was found in the record of the world {:?}", self.world);
            return Ok(());
        }
        self.print(&rows, &table(rows))
    }

    fn print(&self, answer: &impl Serialize, table: &Table) -> Result<()> {
        let mut out = io::stdout().lock();
        match () {
            () if self.json => writeln!(out, "{}", serde_json::to_string_pretty(answer)?)?,
            () if self.csv => table.print_csv(out)?,
            () => table.print(out)?,
        }
        Ok(())
    }
}

/// Of `0x50000001`, or of `Name (0x50000001)` as ACE logs it.
fn id_in(text: &str) -> Option<u64> {
    let text = text.to_lowercase();
    u64::from_str_radix(text.rsplit_once("0x")?.1.trim().trim_end_matches(')'), 16).ok()
}

/// 0 for no player.
async fn player_id(client: &Client, named: Option<&str>) -> Result<u64> {
    let Some(named) = named.map(str::to_lowercase) else { return Ok(0) };
    if let Some(id) = id_in(&named) {
        return Ok(id);
    }
    let asked = proto::ListPlayersRequest { search: named.clone(), limit: 2, ..Default::default() };
    match &client.list_players(asked).await?.players[..] {
        [] => bail!("--player: the record has nobody called {named:?}"),
        [only] => Ok(only.id),
        [first, ..] if first.name.to_lowercase() == named.trim() => Ok(first.id),
        _ => bail!("--player: several players match {named:?}; see `footfall record players`"),
    }
}

fn players(players: &[proto::RecordedPlayer]) -> Table {
    let row = |it: &proto::RecordedPlayer| {
        let (score, id) = (format!("{:.1}", it.score), ObjectId(it.id).to_string());
        let (name, account) = (it.name.clone(), it.account.clone());
        vec![score, name, account, id, it.incidents.to_string(), date(it.last_seen)]
    };
    let headings = &["score", "name", "account", "id", "incidents", "last seen"];
    Table { headings, rows: players.iter().map(row).collect() }
}

fn places(places: &[proto::RecordedPlace]) -> Table {
    let row = |it: &proto::RecordedPlace| {
        let proto::Spot { loc, coordinates } = it.at.clone().unwrap_or_default();
        let fault = if it.marked { "yes" } else { "no" }.to_owned();
        let [players, incidents] = [it.players, it.incidents].map(|count| count.to_string());
        let (check, obstacle) = (it.check.clone(), it.obstacle.clone());
        vec![it.id.to_string(), fault, players, incidents, check, obstacle, coordinates, loc]
    };
    let headings =
        &["place", "likely fault", "players", "incidents", "check", "object", "coordinates", "loc"];
    Table { headings, rows: places.iter().map(row).collect() }
}

fn incidents(incidents: &[proto::Incident]) -> Table {
    let row = |it: &proto::Incident| {
        let proto::Spot { loc, coordinates } = it.at.clone().unwrap_or_default();
        let review = match it.review() {
            proto::Review::Confirmed => "confirmed",
            proto::Review::Dismissed => "dismissed",
            _ if it.excused => "excused",
            _ => "open",
        };
        vec![
            it.id.to_string(),
            date(it.began),
            it.name.clone(),
            ObjectId(it.player).to_string(),
            it.checks.join(" "),
            it.rejects.to_string(),
            format!("{review}{}", if it.pinned { ", pinned" } else { "" }),
            if coordinates.is_empty() { loc } else { coordinates },
            it.reason.clone(),
            it.note.clone(),
        ]
    };
    let headings = &[
        "incident", "began", "name", "id", "checks", "rejects", "review", "where", "reason", "note",
    ];
    Table { headings, rows: incidents.iter().map(row).collect() }
}

fn summary(answer: &proto::GetReadinessResponse) -> String {
    let unjudged = answer.unjudged.iter().map(|it| format!(", {} not ({})", it.reports, it.check));
    let unjudged: String = unjudged.collect();
    format!("{}\nReports: {} judged{unjudged}.", answer.advice, answer.judged)
}

fn pulled_back(answer: &proto::GetReadinessResponse) -> Table {
    let groups = [
        ("all", answer.players.as_slice()),
        ("check", &answer.by_check[..]),
        ("landblock", &answer.by_landblock[..]),
    ];
    let rows = groups.into_iter().flat_map(|(by, groups)| {
        groups.iter().map(move |it| {
            vec![by.to_owned(), it.label.clone(), it.players.to_string(), it.wrongly.to_string()]
        })
    });
    let headings = &["by", "which", "players pulled back", "probably honest"];
    Table { headings, rows: rows.collect() }
}

/// In UTC.
fn date(seconds: f64) -> String {
    let time = UNIX_EPOCH + Duration::try_from_secs_f64(seconds).unwrap_or_default();
    humantime::format_rfc3339_seconds(time).to_string()
}
