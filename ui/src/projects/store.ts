import { create } from "zustand";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, OpenProject } from "../backend/types";
import { showError } from "../toast/store";

type ProjectState = {
  /** `undefined` until the backend has said whether one is open. */
  project: OpenProject | null | undefined;
  /** Why the last folder did not open, for the start screen. */
  error: ApiError | null;
};

export const useProject = create<ProjectState>(() => ({ project: undefined, error: null }));

export async function loadProject() {
  const [project, error] = await Promise.all([backend.currentProject(), backend.startError()]);
  // A notice that came meanwhile is newer.
  if (useProject.getState().project === undefined) setProject(project);
  if (error) refuse(error);
}

export function setProject(project: OpenProject | null) {
  useProject.setState({ project, error: null });
}

// The project itself arrives in a notice, in order with the news of its server.
export const openProject = (path: string) => backend.openProject(path).catch(refuse);
export const pickProject = () => backend.pickProject().catch(refuse);
export const openSample = () => backend.openSample().catch(refuse);
export const closeProject = () => backend.closeProject().catch(showError);

/** Shows an error where the person is: over the page, or on the start screen. */
export function refuse(thrown: unknown) {
  if (useProject.getState().project) showError(thrown);
  else useProject.setState({ project: null, error: asApiError(thrown) });
}
