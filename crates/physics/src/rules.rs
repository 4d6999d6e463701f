//! The differences between the game's client and ACE that footfall can follow either way.

use std::fmt;
use std::str::FromStr;

/// One switch for each difference. All are on in [`Rules::RETAIL`] and off in [`Rules::ACE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// A walker slides along the foot of too-steep terrain, instead of stopping dead.
    pub slide_along_steep_terrain: bool,
    /// At a ledge the mover backs out and then slides, so it keeps the slide.
    pub keep_edge_slide: bool,
    /// Probing for support leaves the position saved by ground following alone.
    pub support_probe_keeps_saved_position: bool,
    /// Every build of the cell list starts empty, instead of adding to the last.
    pub fresh_cell_list: bool,
    /// A move that leaves a building still tests the outdoors, instead of pruning it as unseen.
    pub moves_keep_unseen_cells: bool,
    /// A camera above the terrain is clear of it, wherever the sweep began.
    pub camera_clears_terrain: bool,
    /// A failed try of a placement forgets what it found, so the next is not bent by it.
    pub placement_forgets_failed_tries: bool,
    /// A cell's objects are tested oldest first, and a removal moves the last into the gap.
    pub oldest_obstacle_first: bool,
    /// A mover with id 0, as a line of sight has, is stopped by scenery, which has that id too.
    pub scenery_blocks_sight: bool,
    /// A static, ethereal object obstructs a placement.
    pub ethereal_statics_block_placement: bool,
    /// A missile is never an obstacle, not even to a player.
    pub missiles_never_obstruct: bool,
    /// A polygon's corners support a mover, as its edges do.
    pub corners_give_support: bool,
    /// A centre buried behind a polygon is pushed out to the front, not deeper in.
    pub push_buried_out_to_front: bool,
    /// Each push out of a polygon starts afresh, so a second wall is seen.
    pub push_out_starts_afresh: bool,
    /// A mover between two surfaces that face each other is blocked, not let through.
    pub opposed_surfaces_block: bool,
    /// A camera stops at the point of impact with a polygon.
    pub exact_polygon_impact: bool,
    /// A camera stops at the point of impact with a sphere.
    pub exact_sphere_impact: bool,
    /// A camera that comes at a cylinder from above or below stops at the point of impact.
    pub exact_cylinder_impact: bool,
    /// A one-sphere mover lands only on spheres that it touches.
    pub land_only_on_touched_spheres: bool,
    /// Every guarded cell is checked every time, even the one that the move began in.
    pub barriers_always_checked: bool,
    /// A mesh's shadow crosses landblock borders.
    pub shadows_cross_landblocks: bool,
    /// An outdoor object that stands inside a building's entrance room is shadowed in that room.
    pub shadows_enter_buildings: bool,
    /// A static mesh's shadow spreads through any portal, not only to the rooms of a visible list.
    pub shadows_reach_unlisted_rooms: bool,
    /// A mesh's shadow outdoors is one rectangle of cells, not one around each part.
    pub one_outdoor_rectangle: bool,
    /// Tilted scenery keeps its pitch when it is turned, instead of tilting about the map's y axis.
    pub scenery_keeps_pitch: bool,
    /// Time is cut into quanta of up to 0.2 s, not 0.1 s, and a gap of exactly 1/30 s is one.
    pub long_quanta: bool,
    /// A fast sled glides on slopes of over 10°, not on level ground.
    pub sleds_glide_on_slopes: bool,
    /// The run rate of 4.5 is for a Run skill of exactly 800, not for every skill from there up.
    pub top_run_rate_only_at_800: bool,
    /// A player whose burden leaves it no jump height stays on the ground, instead of hopping.
    pub overloaded_cannot_jump: bool,
}

impl Rules {
    /// What players' clients run.
    pub const RETAIL: Self = Self::all(true);
    /// What ACE runs, slips included.
    pub const ACE: Self = Self::all(false);

    const fn all(on: bool) -> Self {
        Self {
            slide_along_steep_terrain: on,
            keep_edge_slide: on,
            support_probe_keeps_saved_position: on,
            fresh_cell_list: on,
            moves_keep_unseen_cells: on,
            camera_clears_terrain: on,
            placement_forgets_failed_tries: on,
            oldest_obstacle_first: on,
            scenery_blocks_sight: on,
            ethereal_statics_block_placement: on,
            missiles_never_obstruct: on,
            corners_give_support: on,
            push_buried_out_to_front: on,
            push_out_starts_afresh: on,
            opposed_surfaces_block: on,
            exact_polygon_impact: on,
            exact_sphere_impact: on,
            exact_cylinder_impact: on,
            land_only_on_touched_spheres: on,
            barriers_always_checked: on,
            shadows_cross_landblocks: on,
            shadows_enter_buildings: on,
            shadows_reach_unlisted_rooms: on,
            one_outdoor_rectangle: on,
            scenery_keeps_pitch: on,
            long_quanta: on,
            sleds_glide_on_slopes: on,
            top_run_rate_only_at_800: on,
            overloaded_cannot_jump: on,
        }
    }
}

/// The rule sets that users choose between. Parses from and displays as `retail` or `ace`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RuleSet {
    /// [`Rules::RETAIL`].
    #[default]
    Retail,
    /// [`Rules::ACE`].
    Ace,
}

impl From<RuleSet> for Rules {
    fn from(set: RuleSet) -> Self {
        match set {
            RuleSet::Retail => Self::RETAIL,
            RuleSet::Ace => Self::ACE,
        }
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Retail => "retail",
            Self::Ace => "ace",
        })
    }
}

impl FromStr for RuleSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Retail, Self::Ace]
            .into_iter()
            .find(|set| set.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| format!("unknown rules {text:?}: use `retail` or `ace`"))
    }
}
