//! How the fields of the record's messages are written in JSON and in URLs, where that is not plain.

/// An object's id, in hex as the game writes it. Empty is 0.
pub(crate) mod hex {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(id: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{id:#010X}"))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
        let text = String::deserialize(from)?.to_ascii_lowercase();
        u64::from_str_radix(&format!("0{}", text.trim_start_matches("0x")), 16)
            .map_err(|_| D::Error::custom("expected an id in hex, like 0x50000001"))
    }
}

/// A number that may have more bits than a script's do.
pub(crate) mod decimal {
    pub(crate) fn serialize<S: serde::Serializer>(number: &u64, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(number)
    }
}

/// A review, by its name. Empty is none.
pub(crate) mod review {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    /// In the order of their numbers.
    const NAMES: [&str; 4] = ["", "confirmed", "dismissed", "open"];

    pub(crate) fn serialize<S: Serializer>(review: &i32, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(NAMES.get(*review as usize).unwrap_or(&""))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<i32, D::Error> {
        let name = String::deserialize(from)?;
        let number = NAMES.iter().position(|&known| known == name).map(|number| number as i32);
        number.ok_or_else(|| D::Error::unknown_variant(&name, &NAMES))
    }
}
