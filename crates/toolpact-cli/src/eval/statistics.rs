//! Exact tests of whether two contracts' scores differ by more than chance.

/// The highest probability that a run reports a regression where there is none, however many cases
/// it has. The same holds for improvements.
pub const FALSE_ALARM_RATE: f64 = 0.01;

/// The right answers to one case under two contracts, out of `answers` each.
#[derive(Clone, Copy, PartialEq)]
pub struct Contingency {
    pub answers: usize,
    pub before: usize,
    pub after: usize,
}

impl Contingency {
    pub fn reversed(self) -> Self {
        Self {
            before: self.after,
            after: self.before,
            ..self
        }
    }

    /// If the contract makes no difference, the right answers fall on the two sides at random.
    /// Gives the fewest that can be `after`, and the chance of each count from there.
    fn probabilities(self) -> (usize, Vec<f64>) {
        let side = self.answers;
        let right = self.before + self.after;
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

/// The outcome of one significance test.
pub struct TestResult {
    /// The chance of so few right answers `after`, if the contract makes no difference.
    pub p: f64,
    /// The least that `p` could have been with these totals.
    least_p: f64,
}

/// Fisher's exact test, one-sided. Several tables are taken as strata, so that cases of different
/// difficulty are never pooled.
pub fn test_drop(tables: impl IntoIterator<Item = Contingency>) -> TestResult {
    let mut probabilities = vec![1.0];
    let mut excess = 0;
    for table in tables {
        let (fewest, own) = table.probabilities();
        excess += table.after - fewest;
        let mut sums = vec![0.0; probabilities.len() + own.len() - 1];
        for (left, so_far) in probabilities.iter().enumerate() {
            for (right, probability) in own.iter().enumerate() {
                sums[left + right] += so_far * probability;
            }
        }
        probabilities = sums;
    }
    TestResult {
        p: probabilities[..=excess].iter().sum::<f64>().min(1.0),
        least_p: probabilities[0],
    }
}

/// The largest significant `p` among these tests, by Tarone's refinement of the Bonferroni
/// correction: it ignores tests that can never be significant, such as a case that is always right.
pub fn threshold(tests: &[TestResult]) -> f64 {
    let level = |divisor: usize| FALSE_ALARM_RATE / divisor as f64;
    let eligible = |most: f64| tests.iter().filter(|test| test.least_p <= most).count();
    let divisor = (1..=tests.len()).find(|&divisor| eligible(level(divisor)) <= divisor);
    level(divisor.unwrap_or(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn p(tables: &[(usize, usize, usize)]) -> f64 {
        let table = |&(answers, before, after)| Contingency {
            answers,
            before,
            after,
        };
        test_drop(tables.iter().map(table)).p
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
