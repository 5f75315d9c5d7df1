//! The fuzzers' checks on seeded bytes.

use beiwang_fuzz::Verdict;

/// A generator whose inputs are nearly all refused would check nothing, so a fifth must be accepted.
fn run(check: fn(&[u8]) -> Verdict, inputs: u64) {
    let accepted = (0..inputs).filter(|&seed| {
        let mut bytes = [0; 768];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        check(&bytes) == Verdict::Accepted
    });
    assert!(accepted.count() as u64 * 5 >= inputs);
}

#[test]
fn analysis() {
    run(beiwang_fuzz::analysis::check, 1000);
}

#[test]
fn requests() {
    run(beiwang_fuzz::requests::check, 500);
}

#[test]
fn packs() {
    run(beiwang_fuzz::packs::check, 20);
}

#[test]
fn states() {
    run(beiwang_fuzz::states::check, 1000);
}

#[test]
fn c_calls() {
    run(beiwang_fuzz::c_calls::check, 1000);
}

#[test]
fn conversations() {
    run(beiwang_fuzz::conversations::check, 200);
}

#[test]
fn migration() {
    run(beiwang_fuzz::migration::check, 500);
}
