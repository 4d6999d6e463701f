//! Setup: an object made of meshes.

use footfall_physics::records::Setup;
use footfall_physics::{Cylinder, Frame, ModelId, Vec3};

use super::cursor::Cursor;
use super::finite::Finite;
use super::pose::Pose;
use crate::error::Damage;

const HAS_PARENTS: u32 = 0x1;
const HAS_SCALES: u32 = 0x2;
const FREE_HEADING: u32 = 0x4;
/// The keys of the placements that an object may stand in, the preferred one first.
const STILL_PLACEMENTS: [u32; 2] = [101, 0];
const ATTACHMENT_BYTES: usize = 36;
const LIGHT_BYTES: usize = 48;

/// A Setup in its still pose, and the id of its default animation if it has one.
pub(crate) fn setup(cursor: &mut Cursor) -> Result<(Setup, Option<u32>), Damage> {
    let flags = cursor.u32()?;
    let parts = parts(cursor, flags)?;
    cursor.skip_list(ATTACHMENT_BYTES)?; // Where things are held.
    cursor.skip_list(ATTACHMENT_BYTES)?; // Where things connect.
    let pose = still_pose(cursor, parts.len())?;
    let cylinders = cursor.list(20, cylinder)?.finite("a cylinder")?;
    let spheres = cursor.list(16, Cursor::sphere)?.finite("a sphere")?;
    let [height, radius] = [cursor.f32()?, cursor.f32()?].finite("its height or radius")?;
    let [step_up, step_down] = [cursor.f32()?, cursor.f32()?].finite("a step height")?;
    let sorting_sphere = cursor.sphere()?.finite("its sorting sphere")?;
    cursor.skip(16)?; // The sphere for mouse picking.
    cursor.skip_list(LIGHT_BYTES)?;
    let animation = cursor.u32()?;
    cursor.skip(16)?; // The default script, motion table, sound table and script table.
    let setup = Setup {
        parts,
        pose,
        cylinders,
        spheres,
        sorting_sphere,
        height,
        radius,
        step_up,
        step_down,
        free_heading: flags & FREE_HEADING != 0,
    };
    Ok((setup, (animation != 0).then_some(animation)))
}

fn parts(cursor: &mut Cursor, flags: u32) -> Result<Vec<(ModelId, Vec3)>, Damage> {
    let mut parts = cursor.list(4, |cursor| Ok((ModelId(cursor.u32()?), Vec3::ONE)))?;
    cursor.when(flags & HAS_PARENTS != 0, |cursor| cursor.items(parts.len(), 4))?;
    if flags & HAS_SCALES != 0 {
        for (_, scale) in &mut parts {
            *scale = cursor.vec3()?.finite("a part's scale")?;
        }
    }
    Ok(parts)
}

fn still_pose(cursor: &mut Cursor, part_count: usize) -> Result<Vec<Frame>, Damage> {
    let placements =
        cursor.list(8, |cursor| Ok((cursor.u32()?, Pose::read(cursor, part_count)?)))?;
    let chosen = STILL_PLACEMENTS.iter().find_map(|key| placements.iter().find(|(k, _)| k == key));
    chosen.map_or(Ok(Vec::new()), |(_, pose)| pose.frames())
}

fn cylinder(cursor: &mut Cursor) -> Result<Cylinder, Damage> {
    Ok(Cylinder { base: cursor.vec3()?, radius: cursor.f32()?, height: cursor.f32()? })
}
