//! Meshes and room shapes: GfxObj, GfxObjDegradeInfo and Environment.

use footfall_physics::records::{Mesh, RoomShape, Tree};
use footfall_physics::{Bounds, Sphere, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bsp;
use super::cursor::{Cursor, words};
use super::finite::Finite;
use crate::error::{Damage, damage};

const MESH_HAS_PHYSICS: u32 = 0x1;
const MESH_HAS_DRAWING: u32 = 0x2;
const MESH_HAS_DEGRADE: u32 = 0x8;
/// The one degrade mode in which a mesh is drawn as it stands.
const DEGRADE_MODE_FIXED: u32 = 1;
const POLYGON_LACKS_FRONT_UVS: u8 = 0x4;
const POLYGON_LACKS_BACK_UVS: u8 = 0x8;
/// The value of a polygon's `sides` when its back differs from its front.
const TWO_DIFFERENT_SIDES: u32 = 2;

/// Positions by vertex id, unchecked. An id need not be the vertex's place in the list.
struct Vertices(FxHashMap<u16, Vec3>);

struct Polygon<'a> {
    id: u16,
    /// Vertex ids.
    corners: &'a [u8],
}

impl Vertices {
    fn read(cursor: &mut Cursor) -> Result<Self, Damage> {
        let layout = cursor.u32()?;
        if layout != 1 {
            return Err(damage!("its vertices have the unknown layout {layout}"));
        }
        let vertices = cursor.list(28, |cursor| {
            let (id, uv_count, position) = (cursor.u16()?, cursor.u16()?, cursor.vec3()?);
            cursor.skip(12 + 8 * usize::from(uv_count))?; // The normal, and texture coordinates.
            Ok((id, position))
        })?;
        Ok(Self(vertices.into_iter().collect()))
    }

    /// A polygon's id and the positions of its corners.
    fn resolve(&self, polygon: &Polygon) -> Result<(u16, Vec<Vec3>), Damage> {
        let position = |id| match self.0.get(&id) {
            Some(position) => position.finite("a vertex"),
            None => Err(damage!("it has no vertex {id}")),
        };
        Ok((polygon.id, words(polygon.corners).map(position).collect::<Result<_, _>>()?))
    }

    fn bounds(&self) -> Result<Bounds, Damage> {
        let positions = self.0.values().copied().collect::<Vec<_>>().finite("a vertex")?;
        Ok(Bounds::around(positions).unwrap_or_default())
    }
}

fn polygons<'a>(cursor: &mut Cursor<'a>, count: usize) -> Result<Vec<Polygon<'a>>, Damage> {
    cursor.repeat(count, 12, |cursor| {
        let (id, corner_count) = (cursor.u16()?, usize::from(cursor.u8()?));
        let (flags, sides) = (cursor.u8()?, cursor.u32()?);
        cursor.skip(4)?; // Textures.
        let corners = cursor.items(corner_count, 2)?;
        let front_uvs = flags & POLYGON_LACKS_FRONT_UVS == 0;
        let back_uvs = sides == TWO_DIFFERENT_SIDES && flags & POLYGON_LACKS_BACK_UVS == 0;
        cursor.items(corner_count, usize::from(front_uvs) + usize::from(back_uvs))?;
        Ok(Polygon { id, corners })
    })
}

/// Reads `count` physics polygons and the tree that follows them.
fn physics(cursor: &mut Cursor, count: usize, vertices: &Vertices) -> Result<Tree, Damage> {
    let polygons = polygons(cursor, count)?;
    let polygons = polygons.iter().map(|polygon| vertices.resolve(polygon));
    bsp::physics_tree(cursor, polygons.collect::<Result<_, _>>()?)
}

/// A mesh, and the id of its GfxObjDegradeInfo, which alone says whether it faces the camera.
pub(crate) fn mesh(cursor: &mut Cursor) -> Result<(Mesh, Option<u32>), Damage> {
    let flags = cursor.u32()?;
    let surface_count = cursor.varint()?;
    cursor.items(surface_count, 4)?;
    let vertices = Vertices::read(cursor)?;
    let tree = cursor.when(flags & MESH_HAS_PHYSICS != 0, |cursor| {
        let count = cursor.varint()?;
        physics(cursor, count, &vertices)
    })?;
    let tree = tree.filter(|tree| !tree.polygons.is_empty());
    cursor.skip(12)?; // The centre for sorting.
    let drawn = cursor.when(flags & MESH_HAS_DRAWING != 0, drawing)?.flatten();
    let degrade_info = cursor.when(flags & MESH_HAS_DEGRADE != 0, Cursor::u32)?;
    let drawing_sphere = match drawn.map(|sphere| sphere.finite("the drawing tree's bound")) {
        // The sphere only stands in for the bounds of a physics tree.
        Some(Err(_)) if tree.is_some() => None,
        sphere => sphere.transpose()?,
    };
    Ok((
        Mesh { tree, drawing_sphere, bounds: vertices.bounds()?, faces_camera: false },
        degrade_info,
    ))
}

/// Whether the first level of detail of a GfxObjDegradeInfo is turned towards the camera.
pub(crate) fn faces_camera(cursor: &mut Cursor) -> Result<bool, Damage> {
    let modes = cursor.list(20, |cursor| {
        cursor.skip(4)?; // The mesh to draw.
        let mode = cursor.u32()?;
        cursor.skip(12)?; // The distances at which to draw it.
        Ok(mode)
    })?;
    Ok(modes.first().is_some_and(|&mode| mode != DEGRADE_MODE_FIXED))
}

fn drawing(cursor: &mut Cursor) -> Result<Option<Sphere>, Damage> {
    let count = cursor.varint()?;
    polygons(cursor, count)?;
    bsp::drawing_bounds(cursor)
}

pub(crate) fn environment(cursor: &mut Cursor) -> Result<Vec<RoomShape>, Damage> {
    cursor.list(64, room_shape)
}

fn room_shape(cursor: &mut Cursor) -> Result<RoomShape, Damage> {
    let id = cursor.u32()?;
    let (drawn_count, physics_count) = (cursor.count()?, cursor.count()?);
    let portal_count = cursor.count()?;
    let vertices = Vertices::read(cursor)?;
    let drawn = polygons(cursor, drawn_count)?;
    let portal_polygons: Vec<_> = words(cursor.items(portal_count, 2)?).collect();
    cursor.align()?;
    let bounding_planes = bsp::bounding_planes(cursor)?;
    let tree = physics(cursor, physics_count, &vertices)?;
    let has_drawing_tree = cursor.u32()? != 0;
    cursor.when(has_drawing_tree, bsp::drawing_bounds)?;
    cursor.align()?;

    // A drawn polygon with a bad corner is left out, which matters only if it is an opening.
    let drawn: Vec<_> = drawn.iter().filter_map(|polygon| vertices.resolve(polygon).ok()).collect();
    let sound: FxHashSet<_> = drawn.iter().map(|&(id, _)| id).collect();
    if let Some(opening) = portal_polygons.iter().find(|id| !sound.contains(id)) {
        return Err(damage!("opening {opening} of shape {id} is missing or has a bad corner"));
    }
    Ok(RoomShape { id, bounding_planes, tree, drawn, portal_polygons })
}
