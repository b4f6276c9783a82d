"""The table of patterns that finds test cases, skips and "only" in each language."""

import pytest

from recursive_gate.views.brief.test_cases import language_of, read_suite

# Each source has the test "one", which runs, and the test "two", which is skipped.
SOURCES = {
    "a.py": '@pytest.mark.parametrize("a", [1])\ndef test_one(a):\n    pass\n\n\n'
    '@pytest.mark.skip(\n    reason="slow",\n)\nasync def test_two():\n    """\ndef test_three():\n"""\n',
    "a.ts": "describe('a', () => {\n  it.each([1, 2])('one', () => {})\n  test.skip(\"two\", () => {})\n"
    "  // it('three', () => {})\n  /*\n  it('four', () => {})\n  */\n})\n",
    "a.go": 'func TestOne(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip("slow")\n\t}\n}\n\n'
    'func TestTwo(t *testing.T) {\n\tt.Skip("later")\n}\n\nfunc TestMain(m *testing.M) {}\n',
    "a.rs": "#[test]\nfn one() {}\n\nfn helper() {}\n\n#[tokio::test]\n#[ignore]\nasync fn two() {}\n",
    "A.java": 'class A {\n  @Test\n  // @Disabled\n  @CsvSource({\n    "a",\n  })\n  void one() {}\n\n'
    '  @Disabled("slow")\n  @Test\n  public void two() {}\n}\n',
    "A.kt": "class A {\n  @Test fun one() {}\n\n  @Test\n  @Ignore\n  fun `two`() {}\n}\n",
    "A.cs": 'class A {\n  [Fact]\n  public void One() {}\n\n  [Theory(Skip = "slow")]\n  [InlineData(1)]\n'
    "  public async Task Two(int a) {}\n}\n",
    "a.rb": "describe A do\n  it 'one' do\n    skip 'slow' if ENV['CI']\n  end\n\n  xit \"two\" do\n  end\nend\n",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("path", SOURCES)
def test_each_language(path, line_end):
    suite = read_suite(SOURCES[path].replace("\n", line_end), language_of(path))
    assert [(case.name.lower()[-3:], case.is_skipped) for case in suite.cases] == [("one", False), ("two", True)]
    assert (suite.skipped_groups, suite.only_markers) == (0, 0)


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.py", "pytestmark = pytest.mark.skip\n\ndef test_one(): pass\n", (1, 0)),
        ("a.py", "def test_one(): pass\n\n@unittest.skip('slow')\nclass More:\n    pass\n", (1, 0)),
        ("a.js", "it('one', f)\ndescribe.skip('more', () => {})\n", (1, 0)),
        ("a.js", "it.only('one', f)\n", (0, 1)),
        ("a.rb", "fit 'one' do\nend\n", (0, 1)),
    ],
)
def test_markers_that_concern_more_than_one_test(path, source, expected):
    suite = read_suite(source, language_of(path))
    assert (suite.skipped_groups, suite.only_markers) == expected
    assert [case.is_skipped for case in suite.cases] == [False]
