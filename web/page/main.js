import { mount } from "#page/mount";
import { offerThemes } from "#shared/theme";

offerThemes();
const replay = mount(document.body);
addEventListener("keydown", (event) => replay?.onKey(event));
