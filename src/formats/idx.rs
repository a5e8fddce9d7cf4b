//! IDX, the format of MNIST: two zero bytes, a type, a count of dimensions, their big-endian sizes, the values.

use super::Problem;
use crate::task::Values;
use crate::text::grouped;

const UNSIGNED_BYTES: u8 = 0x08;

pub(super) fn is_idx(bytes: &[u8]) -> bool {
    matches!(bytes, [0, 0, 0x08..=0x0e, ..])
}

pub(super) fn images(bytes: Vec<u8>) -> Result<Values, Problem> {
    match array(bytes)? {
        (sizes, pixels) if sizes.len() == 3 && !sizes[1..].contains(&0) => {
            Ok(Values::Images { width: sizes[2], height: sizes[1], pixels })
        }
        (sizes, _) if sizes.len() == 1 => Err(Problem::new("it holds labels, where images were expected")),
        (sizes, _) => {
            Err(Problem::new(format_args!("its sizes are {sizes:?}, but images have a count, a height and a width")))
        }
    }
}

pub(super) fn labels(bytes: Vec<u8>) -> Result<Vec<String>, Problem> {
    match array(bytes)? {
        (sizes, labels) if sizes.len() == 1 => Ok(labels.iter().map(u8::to_string).collect()),
        (sizes, _) if sizes.len() == 3 => Err(Problem::new("it holds images, where labels were expected")),
        (sizes, _) => Err(Problem::new(format_args!("its sizes are {sizes:?}, but labels have only a count"))),
    }
}

fn array(mut bytes: Vec<u8>) -> Result<(Vec<u32>, Vec<u8>), Problem> {
    let short_header = || Problem::new("the IDX file is cut short in its header");
    let dimensions = match bytes[..] {
        [0, 0, UNSIGNED_BYTES, dimensions, ..] => usize::from(dimensions),
        [] => return Err(Problem::new("the file is empty")),
        [0] | [0, 0] | [0, 0, _] => return Err(short_header()),
        [0, 0, kind @ 0x09..=0x0e, ..] => {
            return Err(Problem::new(format_args!(
                "its values are of type {kind:#04x}; only unsigned bytes (0x08) are read"
            )));
        }
        _ => return Err(Problem::new("this is not an IDX file")),
    };
    let header = bytes.get(4..4 + 4 * dimensions).ok_or_else(short_header)?;
    let sizes: Vec<_> = header.as_chunks().0.iter().map(|&size| u32::from_be_bytes(size)).collect();
    bytes.drain(..4 + 4 * dimensions);
    let (declared, found) =
        (sizes.iter().fold(1, |all, &size| u64::saturating_mul(all, size.into())), bytes.len() as u64);
    if declared != found {
        let fault = if found < declared { "is cut short" } else { "has bytes to spare" };
        let (declared, found) = (grouped(declared), grouped(found));
        return Err(Problem::new(format_args!(
            "the IDX file {fault}: its header promises {declared} values, and it has {found}"
        )));
    }
    Ok((sizes, bytes))
}
