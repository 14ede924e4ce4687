from grader.grading.answer_files import AnswerSource
from grader.grading.result_cache import MAX_CACHED_CHARACTERS, ResultCache
from grader.parsing.yaml_text.fragments import SourceFragment


def make_source(letter, share):
    return AnswerSource(SourceFragment("q", letter * int(share * MAX_CACHED_CHARACTERS), 0))


def test_full_cache_evicts_the_least_recently_used_result():
    cache, sources = ResultCache(), [make_source(letter, 0.4) for letter in "abc"]
    cache.add_result(sources[0], "first")
    cache.add_result(sources[1], "second")
    assert cache.get_result(sources[0]) == "first"
    cache.add_result(sources[2], "third")
    assert list(map(cache.get_result, sources)) == ["first", None, "third"]


def test_answer_above_the_size_limit_is_not_cached_and_evicts_nothing():
    cache, sources = ResultCache(), [make_source("a", 0.1), make_source("b", 1)]
    for source in sources:
        cache.add_result(source, "result")
    assert list(map(cache.get_result, sources)) == ["result", None]
