//! What a world may be called.

use footfall_engine::host::Refusal;

/// The world that an empty name means.
pub(crate) const DEFAULT: &str = "default";
/// The longest name, in bytes. Names go into logs and headers.
const NAME_BYTES: usize = 64;

/// The name that `name` means, if a world can have it.
pub(crate) fn checked<'a>(field: &str, name: &'a str) -> Result<&'a str, Refusal> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
    match name {
        "" => Ok(DEFAULT),
        _ if name.len() <= NAME_BYTES && name.bytes().all(allowed) => Ok(name),
        _ => {
            let why = format!("must be at most {NAME_BYTES} letters, digits, '.', '-' and '_'");
            Err(Refusal::invalid(field, why))
        }
    }
}

/// Whether it is the name that `load` or `replay` gives a world. Nothing of such a one is kept.
pub(crate) fn is_temporary(name: &str) -> bool {
    name.starts_with("load-") || name.starts_with("replay-")
}
