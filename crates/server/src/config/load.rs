//! Reads the settings from a file and the environment.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;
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
        let in_file =
            |why| ConfigError { place: file.unwrap_or(Path::new("")).display().to_string(), why };
        let text = file.map(read_text).transpose().map_err(|error| in_file(error.to_string()))?;
        let text = text.unwrap_or_default();
        let variables = Env::prefixed(PREFIX).filter(|name| is_setting(name.as_str())).split("__");
        // Neither need be whole alone: a token's secret may be a variable, and the rest in the file.
        let (place, why) =
            match Figment::from(Toml::string(&text)).merge(variables).extract::<Self>() {
                Ok(config) => match config.checked() {
                    Ok(config) => return Ok(config),
                    Err(why) => ("the environment".into(), why),
                },
                Err(error) => {
                    (format!("{PREFIX}{}", error.path.join("__").to_uppercase()), describe(&error))
                }
            };
        let is_the_files = Self::from_toml(&text).is_err_and(|alone| alone == why);
        Err(if is_the_files { in_file(why) } else { ConfigError { place, why } })
    }

    fn from_toml(text: &str) -> Result<Self, String> {
        let parsed = Figment::from(Toml::string(text)).extract::<Self>();
        parsed.map_err(|error| describe(&error))?.checked()
    }

    /// Refuses what the types let through.
    fn checked(self) -> Result<Self, String> {
        for (key, path) in [
            ("dat", self.dat.as_ref()),
            ("capture.dir", Some(&self.capture.dir)),
            ("record.file", self.record.file.as_ref()),
            ("tls.certificate", self.tls.certificate.as_ref()),
            ("tls.key", self.tls.key.as_ref()),
        ] {
            let path = path.map(|path| path.to_string_lossy()).unwrap_or_default();
            if path.contains(char::is_control) {
                return Err(format!("{key}: {path:?} holds a control character; {BACKSLASH_HINT}"));
            }
        }
        if self.dat.as_ref().is_some_and(|folder| folder.as_os_str().is_empty()) {
            return Err(
                "dat: is empty; name a folder, or leave it out for the built-in world".into()
            );
        }
        self.access.check()?;
        self.capture.check()?;
        self.judge.check()?;
        self.record.check()?;
        self.alerts.webhook()?;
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

/// What is wrong, without quoting anything that might be a secret.
fn describe(error: &figment::Error) -> String {
    use figment::error::Kind;
    let key = error.path.join(".");
    let may_be_secret = key.starts_with("access") || key.starts_with("alerts") || key == "tls.key";
    match &error.kind {
        Kind::UnknownField(_, known) => {
            format!("unknown key `{key}`; the keys here are {}", known.join(", "))
        }
        Kind::InvalidType(_, expected) | Kind::InvalidValue(_, expected) if may_be_secret => {
            format!("{key}: expected {}", expected.replace("struct", "a section"))
        }
        Kind::UnknownVariant(_, known) if may_be_secret => {
            format!("{key}: expected one of {}", known.join(", "))
        }
        kind if !key.is_empty() => format!("{key}: {kind}"),
        kind => describe_syntax(&kind.to_string()),
    }
}

/// The parser's complaint, less its excerpt of the file.
fn describe_syntax(complaint: &str) -> String {
    let is_excerpt =
        |line: &str| line.trim_start_matches(|c| matches!(c, ' ' | '0'..='9')).starts_with('|');
    let words: Vec<_> = complaint.lines().filter(|line| !is_excerpt(line)).collect();
    let hint = complaint.contains('\\').then_some(BACKSLASH_HINT);
    words.into_iter().chain(hint).collect::<Vec<_>>().join("; ")
}

/// A small text file that a person has saved, in whatever encoding and with whatever line breaks.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > FILE_BYTES {
        return Err(io::Error::other(format!("a settings file is at most {FILE_BYTES} bytes")));
    }
    Ok(decode(&bytes))
}

/// The text of a file in UTF-8, or in UTF-16 with its BOM, and with any line break.
fn decode(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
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
    fn no_mistake_gets_a_secret_quoted() {
        const SECRET: &str = "12345678901234567";
        let token = |rest: &str| format!("[access.tokens.ace]\nworlds = ['*']\n{rest}");
        for (text, expected) in [
            (token(&format!("role = 'server'\nsecret = '{SECRET}")), "line 4"),
            (
                token(&format!("role = 'server'\nsecret = {SECRET}")),
                "ace.secret: expected a string",
            ),
            (token(&format!("role = 'server'\nsecret = '{SECRET} '")), "without spaces"),
            (token(&format!("role = '{SECRET}'\nsecret = 'server'")), "ace.role: expected one of"),
            (token(&format!("role = 'client'\nsecret = '{SECRET}'")), "must name its mover"),
            (format!("[access.tokens]\nace = '{SECRET}'"), "ace: expected a section"),
            (format!("[access]\ntokens = ['{SECRET}']"), "access.tokens: expected"),
        ] {
            let error = Config::from_toml(&text).unwrap_err();
            assert!(error.contains(expected) && !error.contains(SECRET), "{text}: {error}");
        }
    }

    #[test]
    fn a_file_saved_by_windows_reads_like_a_clean_one() {
        let text = "# Café\r\nrules = 'ACE'\r\n\r\ndat = 'C:\\ACE\\Dats'\r\n";
        let marked = format!("\u{FEFF}{text}");
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let files: [Vec<u8>; 3] = [little(&marked), big(&marked), marked.into_bytes()];
        for bytes in files {
            let config = Config::from_toml(&decode(&bytes)).unwrap();
            assert_eq!(config.rules, footfall_physics::RuleSet::Ace);
            assert_eq!(config.dat, Some(r"C:\ACE\Dats".into()));
        }
    }
}
