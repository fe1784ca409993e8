import { memoryTree } from '../compile/memory-tree.js';
import type { BuildSettings } from '../compile/settings.js';
import type { Contents } from '../compile/toolchain.js';
import type { LayoutResult } from '../layout/model.js';
import { diskTree } from './disk-tree.js';

interface LayoutRequest {
  path: string;
  settings: BuildSettings;
  sources: Record<string, Contents>;
  modes: string[];
}

export async function layoutTask({ path, settings, sources, modes }: LayoutRequest): Promise<LayoutResult> {
  const [{ layoutFile }, { loadToolchain }] = await Promise.all([
    import('../layout/index.js'),
    import('./llvm.js'),
  ]);
  return layoutFile(path, settings, await loadToolchain(), memoryTree(sources, diskTree()), modes);
}
