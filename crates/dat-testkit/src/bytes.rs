//! A record under construction.

/// Little-endian fields, one after another.
#[derive(Clone, Debug, Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    /// Starts with these 32-bit numbers.
    pub fn of(numbers: &[u32]) -> Self {
        Self::default().u32s(numbers)
    }

    /// Starts a BSP node with its tag.
    pub fn tag(letters: &[u8; 4]) -> Self {
        Self::of(&[u32::from_be_bytes(*letters)])
    }

    /// Appends bytes.
    pub fn u8s(mut self, bytes: &[u8]) -> Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Appends 16-bit numbers.
    pub fn u16s(self, numbers: &[u16]) -> Self {
        numbers.iter().fold(self, |bytes, number| bytes.u8s(&number.to_le_bytes()))
    }

    /// Appends 32-bit numbers.
    pub fn u32s(self, numbers: &[u32]) -> Self {
        numbers.iter().fold(self, |bytes, number| bytes.u8s(&number.to_le_bytes()))
    }

    /// Appends floats.
    pub fn f32s(self, numbers: &[f32]) -> Self {
        numbers.iter().fold(self, |bytes, number| bytes.u8s(&number.to_le_bytes()))
    }

    /// Appends `count` bytes that read as NaN, and as the largest of counts.
    pub fn junk(self, count: usize) -> Self {
        self.u8s(&vec![0xFF; count])
    }

    /// Pads to a multiple of four bytes.
    pub fn align(self) -> Self {
        let padding = self.0.len().next_multiple_of(4) - self.0.len();
        self.junk(padding)
    }

    /// Appends a section that was built apart.
    pub fn then(self, section: &Self) -> Self {
        self.u8s(&section.0)
    }

    /// Appends a text with its length.
    pub fn string(self, text: &str) -> Self {
        self.u16s(&[text.len() as u16]).u8s(text.as_bytes()).align()
    }

    /// Appends a frame at `x` metres east, turned half round.
    pub fn frame(self, x: f32) -> Self {
        self.f32s(&[x, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0])
    }

    /// Appends each item.
    pub fn each<T>(self, items: &[T], item: impl FnMut(Self, &T) -> Self) -> Self {
        items.iter().fold(self, item)
    }

    /// Appends a count, then each item.
    pub fn list<T>(self, items: &[T], item: impl FnMut(Self, &T) -> Self) -> Self {
        self.u32s(&[items.len() as u32]).each(items, item)
    }

    /// Appends a list of one item of `stride` bytes that physics skips.
    pub fn junk_list(self, stride: usize) -> Self {
        self.u32s(&[1]).junk(stride)
    }
}
