//! Which bins of an ordered attribute may hold its best cut.
//!
//! A positive gain rises with the goal that is kept, and falls with the rows outside. So no cut in a run of bins
//! gains more than keeping all of the run's goal and none of its other rows would, and the best cut gains at least
//! what one between two bins does. Runs are halved until these bounds rule them out.

use std::ops::Range;

use super::gain::{Gain, Masses};
use crate::runtime::Grow;

/// A bin that the bounds leave in play.
pub struct Lead {
    pub attribute: usize,
    /// It and the next bin with rows on the side that is shed, since a cut lies halfway to the next row.
    pub bins: Range<usize>,
    pub most_gain: f64,
    pub most_goal: i64,
}

pub struct Bounds<'a> {
    pub attribute: usize,
    pub gain: Gain,
    /// For each bin, and one more, the masses of those before it.
    pub before: &'a [Masses],
    /// A gain that some condition is known to reach.
    pub bar: f64,
    pub leads: &'a mut Vec<Lead>,
}

impl Bounds<'_> {
    /// Adds the leads, and gives the bar.
    pub fn search(mut self) -> f64 {
        let bins = self.before.len() - 1;
        self.halve::<true>(0, bins);
        self.halve::<false>(0, bins);
        self.bar
    }

    fn halve<const KEEPS_LOW: bool>(&mut self, start: usize, end: usize) {
        let before = self.before;
        let kept =
            |edge: usize| if KEEPS_LOW { before[edge] } else { before[before.len() - 1] - before[edge] };
        let (least, most) = if KEEPS_LOW { (kept(start), kept(end)) } else { (kept(end), kept(start)) };
        if least.goal == most.goal {
            return;
        }
        let Some(most_gain) = self.gain.between(least, most, self.bar) else { return };
        if end - start == 1 {
            let bins = if KEEPS_LOW {
                start..(end..before.len()).find(|&edge| before[edge] != before[end]).unwrap_or(end)
            } else {
                (0..start).rfind(|&edge| before[edge] != before[start]).unwrap_or(start)..end
            };
            return self.leads.add(Lead { attribute: self.attribute, bins, most_gain, most_goal: most.goal });
        }
        let middle = start.midpoint(end);
        self.bar = self.gain.of(kept(middle), self.bar).map_or(self.bar, |gain| gain.max(self.bar));
        self.halve::<KEEPS_LOW>(start, middle);
        self.halve::<KEEPS_LOW>(middle, end);
    }
}
