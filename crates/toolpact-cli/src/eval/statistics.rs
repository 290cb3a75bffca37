//! Exact tests of whether two contracts' scores differ by more than chance.

/// The most that the chance may be of calling anything worse in a run where nothing is, however
/// many cases it has. The same holds for better.
pub const FALSE_ALARM_RATE: f64 = 0.01;

/// The right answers to one case under two contracts, out of `answers` each.
#[derive(Clone, Copy, PartialEq)]
pub struct Table {
    pub answers: usize,
    pub before: usize,
    pub after: usize,
}

impl Table {
    pub fn reversed(self) -> Self {
        Self {
            before: self.after,
            after: self.before,
            ..self
        }
    }

    /// If the contract makes no difference, the right answers fall on the two sides at random.
    /// Gives the fewest that can be `after`, and the chance of each count from there.
    fn chances(self) -> (usize, Vec<f64>) {
        let (side, right) = (self.answers, self.before + self.after);
        let fewest = right.saturating_sub(side);
        // Logarithms of the hypergeometric terms, each from the one before.
        let mut logs = vec![0.0];
        for count in fewest..right.min(side) {
            let ways = (right - count) as f64 * (side - count) as f64;
            let ways_back = (count + 1) as f64 * (side + count + 1 - right) as f64;
            logs.push(logs[logs.len() - 1] + (ways / ways_back).ln());
        }
        let largest = logs.iter().copied().fold(0.0, f64::max);
        let weights = logs.iter().map(|log| (log - largest).exp());
        let sum: f64 = weights.clone().sum();
        (fewest, weights.map(|weight| weight / sum).collect())
    }
}

pub struct Test {
    /// The chance of so few right answers `after`, if the contract makes no difference.
    pub p: f64,
    /// The least that `p` could have been with these totals.
    least_p: f64,
}

/// Fisher's exact test, one-sided. Several tables are taken as strata, so that cases of different
/// difficulty are never pooled.
pub fn test_drop(tables: &[Table]) -> Test {
    let (mut chances, mut excess) = (vec![1.0], 0);
    for table in tables {
        let (fewest, own) = table.chances();
        excess += table.after - fewest;
        let mut sums = vec![0.0; chances.len() + own.len() - 1];
        for (left, so_far) in chances.iter().enumerate() {
            for (right, chance) in own.iter().enumerate() {
                sums[left + right] += so_far * chance;
            }
        }
        chances = sums;
    }
    Test {
        p: chances[..=excess].iter().sum::<f64>().min(1.0),
        least_p: chances[0],
    }
}

/// The largest `p` that counts among these tests. This is Bonferroni's correction as Tarone
/// refined it: a test that could never count, such as a case that is always right, costs nothing.
pub fn threshold(tests: &[Test]) -> f64 {
    let level = |shares: usize| FALSE_ALARM_RATE / shares as f64;
    let able = |shares| (tests.iter()).filter(move |test| test.least_p <= level(shares));
    let shares = (1..=tests.len()).find(|shares| able(*shares).count() <= *shares);
    level(shares.unwrap_or(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn p(tables: &[(usize, usize, usize)]) -> f64 {
        let table = |&(answers, before, after)| Table {
            answers,
            before,
            after,
        };
        test_drop(&tables.iter().map(table).collect::<Vec<_>>()).p
    }

    #[test]
    fn p_values_are_those_of_counting() {
        for (got, counted) in [
            // Fisher's eight cups of tea.
            (p(&[(4, 4, 0)]), 1.0 / 70.0),
            (p(&[(4, 3, 1)]), 17.0 / 70.0),
            (p(&[(10, 10, 3)]), 120.0 / 77520.0),
            (p(&[(10, 10, 10)]), 1.0),
            (p(&[(10, 2, 9)]), 1.0 - 10.0 / 167_960.0),
            // With one answer a side, it is the sign test.
            (p(&[(1, 1, 0); 7]), 1.0 / 128.0),
            (p(&[(1, 1, 0), (1, 1, 0), (1, 0, 1), (1, 1, 1)]), 0.5),
        ] {
            assert!((got - counted).abs() < 1e-12, "{got} is not {counted}");
        }
        assert!((0.5..0.52).contains(&p(&[(1000, 500, 500)])));
    }
}
