import pytest

from studies.visits.joined_modules import join_modules

MODULES = {
    "main.js": """
import {
  add,
  Counter as Shared,
} from "./tools.js";
const load = (name) => name;
window.result = (async () => {
  const { run } = await import(load("./tasks/again.js"));
  return [add(), run(), new Shared().count, typeof count];
})();
""",
    "tools.js": """
let count = 0;
export const add = () => ++count;
export class Counter {
  count = count;
}
""",
    "tasks/again.js": 'export { add as run } from "../tools.js";\n',
    "tasks/unused.js": 'throw new Error("never imported");\n',
}


def test_joined_modules_share_one_copy_of_each_and_keep_their_own_names(tmp_path, page):
    (tmp_path / "tasks").mkdir()
    for name, source in MODULES.items():
        (tmp_path / name).write_text(source)
    page.add_script_tag(content=join_modules(tmp_path), type="module")
    assert page.wait_for_function("window.result").json_value() == [1, 2, 2, "undefined"]


@pytest.mark.parametrize("line", ['import * as all from "./a.js";', "export default 1;", "export let a = 1;"])
def test_what_cannot_be_joined_is_named(tmp_path, line):
    (tmp_path / "main.js").write_text(line)
    with pytest.raises(ValueError, match=r"main\.js: only named"):
        join_modules(tmp_path)
