use std::sync::Arc;

use ndarray::Array2;
use rayon::ThreadPoolBuilder;

use super::{Action, Options, Problem, Reduct};
use crate::granularity::Measure;
use crate::neighborhood::{Relation, Scale};
use crate::runtime::{Error, Runtime, vector_levels};
use crate::table::{Decision, Table, encode};

/// The last cell of each row is its class.
fn table<const WIDTH: usize>(rows: &[[f64; WIDTH]]) -> Table {
    let mut columns = encode(Array2::from(rows.to_vec()).view(), &[], &Runtime::default()).unwrap();
    let decision = Decision::new(&columns.pop().unwrap(), None).unwrap();
    Table::new(columns.into_iter().map(Arc::new).collect(), Arc::new(decision)).unwrap()
}

/// From Jing 2017.
fn nine_rows() -> Table {
    let rows = [
        [0, 1, 1, 1, 0, 1],
        [1, 1, 0, 1, 0, 1],
        [1, 0, 0, 0, 1, 0],
        [1, 1, 0, 1, 0, 1],
        [1, 0, 0, 0, 1, 0],
        [0, 1, 1, 1, 1, 0],
        [0, 1, 1, 1, 1, 0],
        [1, 0, 0, 1, 0, 1],
        [1, 0, 0, 1, 0, 0],
    ];
    table(&rows.map(|row| row.map(f64::from)))
}

fn neighborhood(attributes: usize, radius: f64, scale: Scale, power: f64) -> Relation {
    Relation { radii: vec![radius; attributes], scale, power, missing_matches_any: false, fuzzy: None }
}

fn reduce(table: &Table, relation: &Relation, measure: Measure, runtime: &Runtime) -> Reduct {
    Problem::new(table, relation, measure.into(), runtime).unwrap().reduce(&Options::default()).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12);
    assert!(is_close, "{found:?} is not {expected:?}");
}

#[test]
fn nine_rows_have_their_published_measures() {
    let (table, runtime) = (nine_rows(), Runtime::default());
    for (measure, expected) in [
        (Measure::Entropy, 2.0 / 9.0),
        (Measure::Granularity, 2.0 / 81.0),
        (Measure::Gini, 1.0 / 9.0),
        (Measure::Dependency, 7.0 / 9.0),
    ] {
        let problem = Problem::new(&table, &Relation::equivalence(5), measure.into(), &runtime).unwrap();
        assert_close(&problem.evaluate(&[problem.attributes()]).unwrap(), &[expected]);
    }
}

#[test]
fn nine_rows_reduce_to_their_core() {
    let (table, runtime) = (nine_rows(), Runtime::default());
    let problem =
        Problem::new(&table, &Relation::equivalence(5), Measure::Granularity.into(), &runtime).unwrap();
    let inner = problem.significance(&problem.attributes()).unwrap();
    assert_close(&inner, &[0.0, 4.0 / 81.0, 0.0, 0.0, 4.0 / 81.0]);
    assert_eq!(problem.core().unwrap(), [1, 4]);
    assert_eq!(problem.reduce(&Options::default()).unwrap().attributes, [4, 1]);
    assert!(problem.is_reduct(&[1, 4], 0.0, &[]).unwrap());
    assert!(!problem.is_reduct(&[0, 1, 4], 0.0, &[]).unwrap());

    let short = problem.reduce(&Options { max_size: Some(1), ..Options::default() }).unwrap();
    assert_eq!((short.attributes, short.reached), (vec![4], false));
}

/// All that need no losses.
fn measures() -> impl Iterator<Item = (&'static str, Measure)> {
    Measure::NAMED.into_iter().filter(|(_, measure)| *measure != Measure::Cost)
}

#[test]
fn xor_is_found_though_no_attribute_gains_and_the_false_start_is_dropped() {
    let rows: Vec<_> =
        (0..8).map(|i| [i >> 2, i >> 1, i, i ^ (i >> 1)].map(|bits| f64::from(bits & 1))).collect();
    for (name, measure) in measures().filter(|(_, measure)| *measure != Measure::MajorityGranularity) {
        let reduct = reduce(&table(&rows), &Relation::equivalence(3), measure, &Runtime::default());
        let steps: Vec<_> = reduct.steps.iter().map(|step| (step.action, step.attribute)).collect();
        assert_eq!(
            steps,
            [(Action::Add, 0), (Action::Add, 1), (Action::Add, 2), (Action::Drop, 0)],
            "{name}"
        );
        assert_eq!((reduct.attributes, reduct.loss), (vec![1, 2], 0.0), "{name}");
    }
}

#[test]
fn neighborhoods_on_the_table_of_jensen_and_shen() {
    let table = table(&[
        [-0.4, -0.3, -0.5, 0.0],
        [-0.4, 0.2, -0.1, 1.0],
        [-0.3, -0.4, -0.3, 0.0],
        [0.3, -0.3, 0.0, 1.0],
        [0.2, -0.3, 0.0, 1.0],
        [0.2, 0.0, 0.0, 0.0],
    ]);
    let (relation, runtime) = (neighborhood(3, 0.1, Scale::None, f64::INFINITY), Runtime::default());
    let problem = Problem::new(&table, &relation, Measure::Dependency.into(), &runtime).unwrap();
    let values = problem.evaluate(&[vec![0], vec![1], vec![2], vec![0, 2], vec![1, 2]]).unwrap();
    assert_close(&values, &[0.0, 1.0 / 3.0, 1.0 / 3.0, 0.5, 1.0]);
    // Both steps are ties, which the first column wins.
    assert_eq!(problem.reduce(&Options::default()).unwrap().attributes, [1, 0]);
}

#[test]
fn the_answer_is_the_same_at_every_level_and_on_threads() {
    let mut random = fastrand::Rng::with_seed(1);
    let rows: Vec<[f64; 7]> = (0..40).map(|_| std::array::from_fn(|_| f64::from(random.u8(0..5)))).collect();
    let (table, pool) = (table(&rows), ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let relations = [
        Relation::equivalence(6),
        neighborhood(6, 0.3, Scale::Range, f64::INFINITY),
        neighborhood(6, 0.4, Scale::Range, 2.0),
    ];
    for relation in &relations {
        for (name, measure) in measures() {
            let expected = reduce(&table, relation, measure, &Runtime::default());
            for (level_name, level) in vector_levels() {
                for fine_grained in [false, true] {
                    let search = || reduce(&table, relation, measure, &Runtime::new(level, fine_grained));
                    assert_eq!(search(), expected, "{name} at {level_name}");
                    assert_eq!(pool.install(search), expected, "{name} at {level_name}, on threads");
                }
            }
        }
    }
}

#[test]
fn a_stopped_search_says_so() {
    let (table, runtime) = (nine_rows(), Runtime::default());
    let problem = Problem::new(&table, &Relation::equivalence(5), Measure::Entropy.into(), &runtime).unwrap();
    runtime.stop();
    assert!(matches!(problem.reduce(&Options::default()), Err(Error::Interrupted)));
}
