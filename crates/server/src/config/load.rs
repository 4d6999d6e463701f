//! Reads the settings from a file and the environment.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use figment::Figment;
use figment::providers::{Env, Format, Serialized, Toml};

use super::Config;

const PREFIX: &str = "FOOTFALL_";
/// The largest file, in bytes: hundreds of times the commented one, and far less than a DAT file
/// named by mistake.
const FILE_BYTES: u64 = 1 << 20;
const BACKSLASH_HINT: &str = r"write a path with backslashes in single quotes: 'C:\ACE\Dats'";

/// Settings that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {why}")]
pub struct ConfigError {
    /// The file or the variable.
    place: String,
    why: String,
}

impl Config {
    /// The defaults, overridden by `file` and then by the environment.
    pub fn load(file: Option<&Path>) -> Result<Self, ConfigError> {
        let config = file.map_or_else(|| Ok(Self::default()), Self::from_file)?;
        let variables = Env::prefixed(PREFIX).filter(|name| is_setting(name.as_str())).split("__");
        let merged = Figment::from(Serialized::defaults(config)).merge(variables);
        let config: Self = merged.extract().map_err(|error| ConfigError {
            place: format!("{PREFIX}{}", error.path.join("__").to_uppercase()),
            why: describe(&error),
        })?;
        config.checked().map_err(|why| ConfigError { place: "the environment".into(), why })
    }

    fn from_file(path: &Path) -> Result<Self, ConfigError> {
        let text = read(path).map_err(|error| error.to_string());
        text.and_then(|bytes| Self::from_toml(&decode(&bytes)))
            .map_err(|why| ConfigError { place: path.display().to_string(), why })
    }

    fn from_toml(text: &str) -> Result<Self, String> {
        let parsed = Figment::from(Toml::string(text)).extract::<Self>();
        parsed.map_err(|error| describe(&error))?.checked()
    }

    /// Refuses what the types let through.
    fn checked(self) -> Result<Self, String> {
        for (key, path) in [("dat", self.dat.as_ref()), ("capture.dir", Some(&self.capture.dir))] {
            let path = path.map(|path| path.to_string_lossy()).unwrap_or_default();
            if path.contains(char::is_control) {
                return Err(format!("{key}: {path:?} holds a control character; {BACKSLASH_HINT}"));
            }
        }
        self.capture.check()?;
        self.judge.check()?;
        if !(self.limits.move_length > 0.0 && self.limits.move_length.is_finite()) {
            return Err("limits.move_length: must be a length above 0".into());
        }
        Ok(self)
    }
}

/// The `FOOTFALL_` variables that name no setting. They are not errors, since Kubernetes sets its
/// own, such as `FOOTFALL_PORT`, for a service of that name.
pub fn ignored_variables() -> Vec<String> {
    let others = Env::prefixed(PREFIX).filter(|name| !is_setting(name.as_str()));
    others.iter().map(|(name, _)| format!("{PREFIX}{}", name.as_str().to_uppercase())).collect()
}

/// Whether a variable's name, less its prefix, starts with a top-level key or section.
fn is_setting(name: &str) -> bool {
    let key = name.split("__").next().unwrap_or(name).to_lowercase();
    Figment::from(Serialized::defaults(Config::default())).contains(&key)
}

fn describe(error: &figment::Error) -> String {
    let key = error.path.join(".");
    match &error.kind {
        figment::error::Kind::UnknownField(_, known) => {
            format!("unknown key `{key}`; the keys here are {}", known.join(", "))
        }
        kind if !key.is_empty() => format!("{key}: {kind}"),
        kind if kind.to_string().contains('\\') => format!("{kind}{BACKSLASH_HINT}"),
        kind => kind.to_string(),
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > FILE_BYTES {
        return Err(io::Error::other(format!("a settings file is at most {FILE_BYTES} bytes")));
    }
    Ok(bytes)
}

/// The text of a file in UTF-8 or UTF-16, with or without a BOM, and with any line break.
fn decode(bytes: &[u8]) -> String {
    // TOML starts with an ASCII character, so its zero half gives away UTF-16. A BOM overrules this.
    let guess = match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    };
    guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHIPPED: &str = include_str!("../../../../config/footfall.toml");

    #[test]
    fn the_shipped_file_gives_the_defaults() {
        assert_eq!(Config::from_toml(SHIPPED), Ok(Config::default()));
    }

    #[test]
    fn the_shipped_file_mentions_every_key() {
        fn assert_mentioned(table: &figment::value::Dict) {
            for (key, value) in table {
                match value.as_dict() {
                    Some(section) => assert_mentioned(section),
                    None => assert!(SHIPPED.contains(&format!("{key} = ")), "{key} is missing"),
                }
            }
        }
        let defaults = Figment::from(Serialized::defaults(Config::default()));
        assert_mentioned(&defaults.extract().unwrap());
    }

    #[test]
    fn a_mistake_is_named_by_its_key() {
        for (text, expected) in [
            ("lisen = 'x'", "unknown key `lisen`"),
            ("[limits]\nobject = 5", "unknown key `limits.object`"),
            ("rules = 'acee'", "rules: unknown rules \"acee\""),
            ("[limits]\nworlds = -1", "limits.worlds: "),
            ("[limits]\nmove_length = nan", "limits.move_length: "),
            ("geometry_idle_seconds = 0", "geometry_idle_seconds: "),
            (r#"dat = "C:\ACE\Dats""#, "single quotes"),
            (r#"dat = "C:\temp\new""#, "single quotes"),
        ] {
            let error = Config::from_toml(text).unwrap_err();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }

    #[test]
    fn a_file_saved_by_windows_reads_like_a_clean_one() {
        let text = "# Café\r\nrules = 'ACE'\r\n\r\ndat = 'C:\\ACE\\Dats'\r\n";
        let marked = format!("\u{FEFF}{text}");
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let files: [Vec<u8>; 5] =
            [little(&marked), big(&marked), little(text), big(text), marked.into_bytes()];
        for bytes in files {
            let config = Config::from_toml(&decode(&bytes)).unwrap();
            assert_eq!(config.rules, footfall_physics::RuleSet::Ace);
            assert_eq!(config.dat, Some(r"C:\ACE\Dats".into()));
        }
    }
}
