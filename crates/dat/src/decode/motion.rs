//! Animation and MotionTable, as far as they decide the pose of a resting object.

use footfall_physics::Frame;

use super::cursor::{Cursor, FRAME_BYTES};
use super::pose::Pose;
use crate::error::Damage;

const ANIMATION_HAS_STEPS: u32 = 0x1;
const MOTION_HAS_VELOCITY: u8 = 0x1;
const MOTION_HAS_SPIN: u8 = 0x2;

/// A stretch of an animation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clip {
    pub(crate) animation: u32,
    low: i32,
    /// Negative for the animation's last frame.
    high: i32,
    backwards: bool,
}

impl Clip {
    /// A whole animation, played forwards.
    pub(crate) fn whole(animation: u32) -> Self {
        Self { animation, low: 0, high: -1, backwards: false }
    }

    /// The frame that it starts at, in an animation whose last frame is `last`.
    fn start(self, last: usize) -> usize {
        let low = usize::try_from(self.low).unwrap_or(0).min(last);
        let high = usize::try_from(self.high).unwrap_or(last).clamp(low, last);
        if self.backwards { high } else { low }
    }
}

/// Reads an Animation's poses.
pub(crate) fn poses<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<Pose<'a>>, Damage> {
    let (flags, part_count, frame_count) = (cursor.u32()?, cursor.count()?, cursor.count()?);
    cursor.when(flags & ANIMATION_HAS_STEPS != 0, |c| c.items(frame_count, FRAME_BYTES))?;
    cursor.repeat(frame_count, 4, |cursor| Pose::read(cursor, part_count))
}

/// Reads an Animation for the pose that `clip` starts in. `None` if it has no frames.
pub(crate) fn starting_pose(cursor: &mut Cursor, clip: Clip) -> Result<Option<Vec<Frame>>, Damage> {
    let poses = poses(cursor)?;
    poses.len().checked_sub(1).map(|last| poses[clip.start(last)].frames()).transpose()
}

/// Reads a MotionTable for the first clip of the cycle that it rests in.
pub(crate) fn resting_clip(cursor: &mut Cursor) -> Result<Option<Clip>, Damage> {
    let stance = cursor.u32()?;
    let defaults = cursor.list(8, |cursor| Ok((cursor.u32()?, cursor.u32()?)))?;
    let cycles = motions(cursor)?;
    motions(cursor)?; // Modifiers.
    cursor.each(|links| links.skip(4).and_then(|()| motions(links)).map(drop))?;

    let command = defaults.iter().find(|&&(of, _)| of == stance).map(|&(_, command)| command);
    let key = command.map(|command| stance << 16 | command & 0x00FF_FFFF);
    let cycle = cycles.iter().find(|&&(of, _)| Some(of) == key);
    Ok(cycle.and_then(|&(_, clip)| clip).filter(|clip| clip.animation != 0))
}

/// The key and the first clip of each motion in a list.
fn motions(cursor: &mut Cursor) -> Result<Vec<(u32, Option<Clip>)>, Damage> {
    cursor.list(8, |cursor| {
        let key = cursor.u32()?;
        let [clip_count, _behaviour, flags] = cursor.array()?;
        cursor.align()?;
        let clips = cursor.repeat(clip_count.into(), 16, clip)?;
        cursor.when(flags & MOTION_HAS_VELOCITY != 0, Cursor::vec3)?;
        cursor.when(flags & MOTION_HAS_SPIN != 0, Cursor::vec3)?;
        Ok((key, clips.first().copied()))
    })
}

fn clip(cursor: &mut Cursor) -> Result<Clip, Damage> {
    let (animation, low, high) = (cursor.u32()?, cursor.i32()?, cursor.i32()?);
    Ok(Clip { animation, low, high, backwards: cursor.f32()? < 0.0 })
}
