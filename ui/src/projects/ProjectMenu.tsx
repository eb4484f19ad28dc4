import { Folder, FolderOpen, X } from "lucide-react";
import { backend } from "../backend/commands";
import type { OpenProject } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Menu, MenuItem, MenuSeparator } from "../design/Menu";
import { ServerMenuItems } from "../servers/ServerMenu";
import { closeProject, openProject, pickProject } from "./store";

export function ProjectMenu({ project }: { project: OpenProject }) {
  const { value: recent = [] } = useAnswer(backend.recentProjects);
  const others = recent.filter(({ root, missing }) => !missing && root !== project.root).slice(0, 8);
  return (
    <Menu label={`Project: ${project.name}`} title={<span className="strong truncated">{project.name}</span>}>
      <ServerMenuItems project={project} />
      <MenuSeparator />
      {others.map(({ root, name }) => (
        <MenuItem key={root} icon={Folder} onSelect={() => openProject(root)}>
          {name}
        </MenuItem>
      ))}
      {others.length > 0 && <MenuSeparator />}
      <MenuItem icon={FolderOpen} onSelect={pickProject}>
        Open folder…
      </MenuItem>
      <MenuItem icon={X} onSelect={closeProject}>
        Close project
      </MenuItem>
    </Menu>
  );
}
