import pytest

from tests.marking.unit.whole_class import COPIER, DILIGENT, Course

UNIT = 'format = 1\ntitle = "Short"\nlessons = ["relu-pool"]\ntest = "school-test"\n'

pytestmark = pytest.mark.usefixtures("blank_pages")


def test_a_small_class_works_in_calc_and_its_gradebook_is_the_truth(tmp_path):
    (tmp_path / "short.toml").write_text(UNIT, encoding="utf-8")
    course = Course(tmp_path, 6, tmp_path / "short.toml").run()
    assert course.compared > 50 and course.differences == []
    assert course.seen.keys() >= {"absent", "untouched", "swapped", "borrowed", "catch-up"}
    assert course.before_resit[DILIGENT] == sum(course.out_of.values())
    assert course.before_resit[COPIER] <= 2 / 3 * course.before_resit[DILIGENT]
