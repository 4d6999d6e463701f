//! The picture: nearby geometry, the wanted path, the real path and the hits, as SVG.

mod canvas;
mod neighbourhood;
mod page;
mod plan;
mod section;

use footfall_physics::trace::Feature;
use footfall_physics::{Bounds, LandblockId, ObjectId, Position, Sphere, Surface, Vec3};

pub(crate) use self::neighbourhood::Neighbourhood;
pub(crate) use self::page::page;
use crate::events::Hit;
use crate::solid::{DrawnShape, DrawnSolid};
use crate::words::NamedSurface;

/// Hits closer together than this, in metres, get one mark.
const MARK_SPACING: f32 = 0.25;
/// The most marks. More would hide what they mark.
const MOST_MARKS: usize = 40;

/// What is to be drawn, in the coordinates of the landblock where it begins.
pub(crate) struct Picture {
    start: Position,
    /// The mover's, about its origin.
    spheres: Vec<Sphere>,
    wanted: Vec3,
    /// From the start on.
    path: Vec<Vec3>,
    /// Places that a search reached.
    covered: Vec<Vec3>,
    /// The reports that came before, oldest first.
    past: Vec<Vec3>,
    figures: Vec<Figure>,
    marks: Vec<HitMark>,
    /// The name of what decided it, and the point where that was met.
    blocker: Option<(String, Vec3)>,
    /// What the legend calls the straight line to `wanted`, and the path.
    pub(crate) captions: [&'static str; 2],
}

struct Figure {
    solid: DrawnSolid,
    role: FigureRole,
    /// The shape that was hit, if this is the blocker.
    hit_shape: Option<Feature>,
}

/// What a solid is to the move, in the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FigureRole {
    Terrain,
    Structure,
    Scenery,
    Ethereal,
    Object,
    Blocker,
}

struct HitMark {
    point: Vec3,
    normal: Vec3,
}

impl Picture {
    pub(crate) fn new(start: &Position, spheres: &[Sphere]) -> Self {
        let turned = |s: &Sphere| Sphere { centre: start.rotation.rotate(s.centre), ..*s };
        Self {
            start: *start,
            spheres: spheres.iter().map(turned).collect(),
            wanted: start.origin,
            path: vec![start.origin],
            covered: Vec::new(),
            past: Vec::new(),
            figures: Vec::new(),
            marks: Vec::new(),
            blocker: None,
            captions: ["wanted path", "real path"],
        }
    }

    fn landblock(&self) -> LandblockId {
        self.start.cell.landblock()
    }

    pub(crate) fn set_wanted(&mut self, wanted: &Position) {
        self.wanted = wanted.origin_in(self.landblock());
    }

    pub(crate) fn add_path(&mut self, path: impl IntoIterator<Item = Position>) {
        let landblock = self.landblock();
        self.path.extend(path.into_iter().map(|at| at.origin_in(landblock)));
    }

    /// Adds where a player has been, and where a search for its way went.
    pub(crate) fn search(&mut self, past: &[Position], covered: &[Position]) {
        let landblock = self.landblock();
        let points = |all: &[Position]| all.iter().map(|at| at.origin_in(landblock)).collect();
        (self.past, self.covered) = (points(past), points(covered));
    }

    /// Adds what stands around, except the mover itself.
    pub(crate) fn add_surroundings(&mut self, around: &Neighbourhood, mover: Option<ObjectId>) {
        let underground = around.is_in_dungeon(&self.start);
        for solid in around.solids(self.landblock(), mover) {
            let role = match solid.surface {
                Surface::Terrain(_) if underground => continue,
                Surface::Terrain(_) => FigureRole::Terrain,
                Surface::Scenery { .. } => FigureRole::Scenery,
                surface if around.is_ethereal(surface) => FigureRole::Ethereal,
                Surface::Object(_) => FigureRole::Object,
                _ => FigureRole::Structure,
            };
            self.figures.push(Figure { solid, role, hit_shape: None });
        }
        self.figures.sort_by_key(|figure| figure.role);
    }

    pub(crate) fn mark<'a>(&mut self, hits: impl Iterator<Item = &'a Hit>) {
        for hit in hits {
            let Some((index, point)) = self.locate(hit) else { continue };
            let is_new = self.marks.iter().all(|mark| mark.point.distance(point) > MARK_SPACING);
            if is_new
                && self.marks.len() < MOST_MARKS
                && self.figures[index].role != FigureRole::Ethereal
            {
                self.marks.push(HitMark { point, normal: hit.normal });
            }
        }
    }

    /// Picks out what decided it: an object whole, or else the one polygon that was hit.
    pub(crate) fn highlight(&mut self, named_surface: Option<NamedSurface>, hit: Option<&Hit>) {
        let Some(named_surface) = named_surface else { return };
        self.mark(hit.into_iter());
        let located = hit.and_then(|hit| self.locate(hit));
        let located = located.or_else(|| self.nearest(named_surface.surface, None, self.midway()));
        let Some((index, point)) = located else {
            self.blocker = Some((named_surface.name, self.end()));
            return;
        };
        let figure = &mut self.figures[index];
        figure.hit_shape = hit.map(|hit| hit.feature);
        if figure.role > FigureRole::Structure {
            figure.role = FigureRole::Blocker;
        }
        self.blocker = Some((named_surface.name, point));
    }

    fn locate(&self, hit: &Hit) -> Option<(usize, Vec3)> {
        self.nearest(hit.surface.surface, Some(hit.feature), hit.at.0.origin_in(self.landblock()))
    }

    /// The figure, and its point, that is nearest to the mover at `origin`. Several pieces of
    /// scenery can go by one name.
    fn nearest(
        &self,
        of: Surface,
        feature: Option<Feature>,
        origin: Vec3,
    ) -> Option<(usize, Vec3)> {
        let figures = self.figures.iter().enumerate().filter(|(_, it)| it.solid.surface == of);
        let forms = figures.flat_map(|(index, figure)| {
            let pieces = figure.solid.pieces.iter();
            let picked = pieces.filter(move |(own, _)| feature.is_none_or(|it| it == *own));
            picked.map(move |(_, form)| (index, form))
        });
        let centres: Vec<_> = self.spheres.iter().map(|sphere| origin + sphere.centre).collect();
        let centres = if centres.is_empty() { vec![origin] } else { centres };
        let pairs = forms.flat_map(|(index, form): (usize, &DrawnShape)| {
            centres.iter().map(move |&centre| (index, form.near(centre), centre))
        });
        // Rounding to a centimetre lets the lower sphere win a tie.
        let nearest =
            pairs.min_by_key(|(_, point, centre)| (point.distance(*centre) * 100.0) as u32);
        nearest.map(|(index, point, _)| (index, point))
    }

    fn end(&self) -> Vec3 {
        self.path.last().copied().unwrap_or(self.start.origin)
    }

    fn midway(&self) -> Vec3 {
        self.end().midpoint(self.wanted)
    }

    /// The box around the mover's spheres, about its origin.
    fn mover_bounds(&self) -> Bounds {
        let boxes = self.spheres.iter().map(|&sphere| DrawnShape::Ball(sphere).bounds());
        boxes.reduce(Bounds::union).unwrap_or_default()
    }

    /// The points that must be in view.
    fn key_points(&self) -> impl Iterator<Item = Vec3> {
        self.path.iter().copied().chain([self.wanted])
    }

    /// The shapes that reach into a box, each with its role and whether it is the one that was hit.
    fn forms_in(&self, view: Bounds) -> impl Iterator<Item = (FigureRole, bool, &DrawnShape)> {
        self.figures.iter().flat_map(move |figure| {
            let pieces = figure.solid.pieces.iter();
            let seen = pieces.filter(move |(_, form)| neighbourhood::meet(&form.bounds(), &view));
            seen.map(|(feature, form)| (figure.role, figure.hit_shape == Some(*feature), form))
        })
    }
}

impl FigureRole {
    /// Its class in the style sheet.
    fn class(self) -> &'static str {
        match self {
            Self::Terrain => "terrain",
            Self::Structure => "structure",
            Self::Scenery => "scenery",
            Self::Ethereal => "ethereal",
            Self::Object => "object",
            Self::Blocker => "culprit",
        }
    }
}
