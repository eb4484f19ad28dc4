import { RotateCw } from "lucide-react";
import type { Route } from "../backend/types";
import { IconButton } from "../design/Button";
import { Menu, MenuChoices } from "../design/Menu";
import { goToPage, reloadPage, usePreview } from "./store";

export function PageControls({ routes }: { routes: Route[] }) {
  const pages = routes.flatMap(({ page }) => page ?? []);
  const page = usePreview((state) => state.page);
  if (!page) return null;
  return (
    <>
      <Menu label={`Page: ${page}`} title={<span className="quiet truncated">{page}</span>}>
        <MenuChoices choices={pages} chosen={page} onChoose={goToPage} />
      </Menu>
      <IconButton icon={RotateCw} label="Reload page" onClick={reloadPage} />
    </>
  );
}
