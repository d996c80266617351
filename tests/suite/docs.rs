//! Runs every `console` example of the manual.

#[test]
fn examples_print_what_the_manual_shows() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
