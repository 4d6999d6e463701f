//! Decodes messages and encodes them again, so that another language's codec can be tested against
//! this one. Each line of input is a message's name and its bytes in hex; each line of output is hex.

use std::error::Error;

use footfall_proto::v1;
use prost::Message;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    for line in std::io::stdin().lines() {
        let line = line?;
        let (name, hex) = line.split_once(' ').ok_or("expected a name, a space and hex")?;
        let bytes = reencode(name, &from_hex(hex)?)?;
        println!("{}", bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>());
    }
    Ok(())
}

fn from_hex(hex: &str) -> Result<Vec<u8>> {
    hex.as_bytes()
        .chunks(2)
        .map(|pair| Ok(u8::from_str_radix(str::from_utf8(pair)?, 16)?))
        .collect()
}

fn reencode(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    macro_rules! one_of {
        ($($message:ident)*) => {
            match name {
                $(stringify!($message) => Ok(v1::$message::decode(bytes)?.encode_to_vec()),)*
                _ => Err(format!("{name} is not the envelope of a batch or of a world's call").into()),
            }
        };
    }
    one_of! {
        StreamRequest StreamResponse ExecuteRequest ExecuteResponse DescribeRequest DescribeResponse
        CreateWorldRequest CreateWorldResponse DropWorldRequest DropWorldResponse
    }
}
