//! Cells that are whole numbers in their one plain spelling, or blank. A code stands for each, and loses nothing.
//!
//! The codes of the blanks come first, then those of 0, -1, 1, -2 and so on.

use std::io::Write;

use crate::table::text::{BLANKS, Cell};

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const HIGH_HALVES: u64 = u64::from_le_bytes([0xf0; 8]);

/// None for such as 007, -0, 1.0 and numbers of over eight digits.
#[inline(always)]
pub fn code(cell: Cell) -> Option<u32> {
    if let (1, Some(digit @ b'0'..=b'9')) = (cell.len, cell.tail.first()) {
        return Some(2 + 2 * u32::from(digit - b'0'));
    }
    of_longer(cell)
}

#[inline(always)]
fn of_longer(cell: Cell) -> Option<u32> {
    let sign = usize::from(cell.len > 0 && cell.tail[0] == b'-');
    match digits(&cell.tail[sign..], cell.len - sign) {
        Some(size) if cell.tail[sign] != b'0' => Some(2 + 2 * size - sign as u32),
        _ => BLANKS.iter().position(|blank| blank.as_bytes() == cell.bytes()).map(|code| code as u32),
    }
}

/// The first `count` bytes, if they are one to eight digits. A loop would mispredict the end of most cells.
#[inline(always)]
pub fn digits(text: &[u8], count: usize) -> Option<u32> {
    if !(1..=8).contains(&count) {
        return None;
    }
    let window = text.first_chunk().copied();
    let window = window.unwrap_or_else(|| std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)));
    let digits = (u64::from_le_bytes(window) ^ ZEROS) << (64 - 8 * count);
    let are_digits = (digits | digits.wrapping_add(u64::from_le_bytes([6; 8]))) & HIGH_HALVES == 0;
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    are_digits.then_some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}

#[inline(always)]
pub fn value(code: u32) -> Option<i32> {
    code.checked_sub(2).map(|folded| (folded >> 1) as i32 ^ -((folded & 1) as i32))
}

/// Replaces `text` with the cell that had this code.
pub fn spell(code: u32, text: &mut Vec<u8>) {
    text.clear();
    match value(code) {
        Some(value) => write!(text, "{value}").expect("a vector takes any text"),
        None => text.extend(BLANKS[code as usize].bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_spellings_have_codes_and_they_come_back() {
        let mut spelled = Vec::new();
        for text in ["", "?", "0", "7", "-1", "10", "-128", "99999999", "-90807061"] {
            let followed = format!("{text},12345678");
            let found = code(Cell { tail: followed.as_bytes(), len: text.len() });
            assert_eq!(found, code(Cell::of(text.as_bytes())));
            spell(found.unwrap(), &mut spelled);
            assert_eq!(spelled, text.as_bytes());
        }
        for text in
            ["-", "-0", "00", "007", "+1", "1.0", " 1", "1 ", "1:", "1/", "123456789", "--1", "é", "a"]
        {
            assert_eq!(code(Cell::of(text.as_bytes())), None, "{text}");
        }
    }
}
