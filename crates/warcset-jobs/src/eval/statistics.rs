//! Intervals and paired tests, with captures or with sites as the independent units.

use serde::Serialize;
use statrs::{
    distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT},
    function::erf::erfc,
};
use std::collections::BTreeMap;

/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;
/// With more, Student's quantile is within 0.0003 of the normal one.
const MOST_DEGREES: f64 = 10_000.0;
/// The most additions that an exact test by site may take: about a tenth of a second.
const MOST_STEPS: usize = 50_000_000;

/// Wilson's 95% interval for a share of `n`, which need not be whole.
pub(super) fn wilson(share: f64, n: f64) -> [f64; 2] {
    let centre = share + Z * Z / (2.0 * n);
    let reach = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
    let [low, high] = [centre - reach, centre + reach].map(|bound| bound / (1.0 + Z * Z / n));
    [low.clamp(0.0, share), high.clamp(share, 1.0)]
}

/// Wilson's interval at the effective sample size, from each site's `[right, all]`. That size comes
/// from the cluster-robust variance, with Korn and Graubard's allowance for few clusters.
pub(super) fn site_interval(sites: &[[u32; 2]]) -> [f64; 2] {
    let sites = Vec::from_iter(sites.iter().filter(|it| it[1] > 0).map(|it| it.map(f64::from)));
    let sum = |term: &dyn Fn(&[f64; 2]) -> f64| sites.iter().map(term).sum::<f64>();
    let (count, all) = (sites.len() as f64, sum(&|it| it[1]));
    let Ok(student) = StudentsT::new(0.0, 1.0, (count - 1.0).min(MOST_DEGREES)) else {
        // One site says nothing of how sites differ.
        return [0.0, 1.0];
    };
    let share = sum(&|it| it[0]) / all;
    let size = if share == 0.0 || share == 1.0 {
        // Nothing shows how alike a site's captures are, so they are taken to be wholly alike.
        all * all / sum(&|it| it[1] * it[1])
    } else {
        let squares = sum(&|[right, all]| (right - share * all).powi(2));
        (share * (1.0 - share) / (count / (count - 1.0) * squares / (all * all))).min(all)
    };
    wilson(share, size * (Z / student.inverse_cdf(0.975)).powi(2))
}

/// How answers B differ from answers A to the same cases.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Paired {
    /// How many cases both have.
    pub compared: u64,
    /// Those that only B has right.
    pub fixed: u64,
    /// Those that only A has right.
    pub broken: u64,
    /// McNemar's exact test, two-sided.
    pub p_value: f64,
    /// The same test with each site's cases changing sides together.
    pub site_p_value: f64,
}

#[derive(Default)]
pub(super) struct Pairs {
    compared: u64,
    fixed: u64,
    broken: u64,
    /// Fixed less broken, for the sites that have either.
    gains: BTreeMap<u64, i64>,
}

impl Pairs {
    pub fn add(&mut self, site: u64, a_is_right: bool, b_is_right: bool) {
        self.compared += 1;
        if a_is_right != b_is_right {
            *(if b_is_right { &mut self.fixed } else { &mut self.broken }) += 1;
            *self.gains.entry(site).or_default() += if b_is_right { 1 } else { -1 };
        }
    }

    pub fn finish(&self) -> Paired {
        let Self { compared, fixed, broken, .. } = *self;
        let site_p_value = sign_flip(&Vec::from_iter(self.gains.values().copied()));
        Paired { compared, fixed, broken, p_value: mcnemar(fixed, broken), site_p_value }
    }
}

fn mcnemar(fixed: u64, broken: u64) -> f64 {
    let fair = Binomial::new(0.5, fixed + broken);
    fair.map_or(1.0, |fair| (2.0 * fair.cdf(fixed.min(broken))).min(1.0))
}

/// The chance of a total as far from 0, were each gain's sign a coin's toss.
fn sign_flip(gains: &[i64]) -> f64 {
    let sizes =
        Vec::from_iter(gains.iter().map(|it| it.unsigned_abs() as usize).filter(|&it| it > 0));
    let total = gains.iter().sum::<i64>().unsigned_abs() as usize;
    let lesser_side = (sizes.iter().sum::<usize>() - total) / 2;
    if sizes.len().saturating_mul(lesser_side) > MOST_STEPS {
        let variance: f64 = sizes.iter().map(|&size| (size as f64).powi(2)).sum();
        return erfc(total as f64 / (2.0 * variance).sqrt());
    }
    // The chance of each sum of the gains that fall on one side.
    let mut chances = vec![0.0; lesser_side + 1];
    chances[0] = 1.0;
    for size in sizes {
        for sum in (0..=lesser_side).rev() {
            chances[sum] =
                (chances[sum] + sum.checked_sub(size).map_or(0.0, |it| chances[it])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gains(fixed: usize, broken: usize) -> Vec<i64> {
        [vec![1; fixed], vec![-1; broken]].concat()
    }

    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(wilson(81.0 / 263.0, 263.0).map(|it| (it * 1e4).round()), [2553.0, 3662.0]);
    }

    #[test]
    fn with_one_capture_a_site_both_units_agree() {
        for (fixed, broken) in [(0, 0), (0, 7), (20, 10), (5, 5), (300, 350)] {
            let by_site = sign_flip(&gains(fixed, broken));
            assert!((by_site - mcnemar(fixed as u64, broken as u64)).abs() < 1e-9);
        }
        // Too many for the exact test. scipy's binomtest gives 0.0581.
        assert!((sign_flip(&gains(50_300, 49_700)) - 0.0581).abs() < 1e-3);
        assert!((mcnemar(50_300, 49_700) - 0.0581).abs() < 1e-3);
        let sites = Vec::from_iter((0..100_000).map(|site| [u32::from(site % 10 > 0), 1]));
        assert!((site_interval(&sites)[0] - wilson(0.9, 1e5)[0]).abs() < 1e-6);
    }

    #[test]
    fn one_site_proves_nothing() {
        assert_eq!(site_interval(&[[90, 100], [0, 0]]), [0.0, 1.0]);
        assert_eq!(sign_flip(&[-500]), 1.0);
    }
}
