import { File, OpenFile } from '@bjorn3/browser_wasi_shim';
import { parseTar } from 'nanotar';
import { TOOLCHAIN_PREFIX } from '../build-record.js';
import { UnalignError } from '../errors.js';
import { decodeText } from '../text.js';
import { createWasi } from '../wasi.js';
import { memoryTree } from './memory-tree.js';
import { Output, ToolRoot } from './tool-files.js';
import type { SourceTree, Toolchain } from './toolchain.js';

/** The two files of `@yowasp/clang` that we use, both in its `gen` folder. */
export const LLVM_MODULE = 'llvm.core.wasm';
export const LLVM_RESOURCES = 'llvm-resources.tar';
const LLVM_VERSION = 22;

const SYSROOT = `${TOOLCHAIN_PREFIX}/sysroot`;
const WORK = `${TOOLCHAIN_PREFIX}/work`;
/** Stands for the user's current folder, so that relative paths can be told from absolute ones. */
const CURRENT = '/.current';

/** The C and C++ libraries and their headers, by path under the sysroot. */
export function sysrootFiles(resources: ArrayBuffer): Record<string, Uint8Array> {
  const files = parseTar(resources).filter((entry) => entry.type === 'file');
  return Object.fromEntries(files.map(({ name, data }) => [name, data ?? new Uint8Array()]));
}

/**
 * Runs LLVM's WASI module directly. The package's own wrapper needs every header handed over beforehand,
 * and takes quadratic time to write a file.
 */
export function wasmToolchain(llvm: WebAssembly.Module, resources: ArrayBuffer): Toolchain {
  const sysroot = memoryTree(sysrootFiles(resources));
  return {
    version: LLVM_VERSION,
    sysroot: SYSROOT,
    work: WORK,
    run(tool, args, inputs, tree) {
      const lookups = new Set<string>();
      const user: SourceTree = { find: (path) => (lookups.add(path), tree.find(path)) };
      const root = new ToolRoot(
        mount(user, { [SYSROOT]: sysroot, [WORK]: memoryTree(inputs), [CURRENT]: user }),
      );
      const [stdout, stderr] = [new Output(), new Output()];
      const placed =
        tool === 'clang'
          ? ['-working-directory', CURRENT, `--sysroot=${SYSROOT}`, `-resource-dir=${SYSROOT}`]
          : [];
      const descriptors = [new OpenFile(new File([])), stdout, stderr, root];
      const wasi = createWasi(['llvm', tool, ...placed, ...args], [], descriptors);
      const instance = new WebAssembly.Instance(llvm, { wasi_snapshot_preview1: wasi.wasiImport });
      let status: number;
      try {
        status = wasi.start(instance as unknown as Parameters<typeof wasi.start>[0]);
      } catch (error) {
        if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
        throw new UnalignError(
          `${decodeText(stderr.bytes)}${tool} crashed (${error.message}); an installed Clang may cope: --cc PATH`,
        );
      }
      return {
        ok: status === 0,
        stdout: stdout.bytes,
        stderr: decodeText(stderr.bytes).replaceAll(`${CURRENT}/`, ''),
        lookups: [...lookups],
      };
    },
  };
}

function mount(rest: SourceTree, mounts: Record<string, SourceTree>): SourceTree {
  return {
    find(path) {
      const point = Object.keys(mounts).find((folder) => `${path}/`.startsWith(`${folder}/`));
      if (!point) return rest.find(path);
      const entry = mounts[point].find(path.slice(point.length + 1) || '.');
      return entry && mounts[point] !== rest ? { ...entry, identity: `${point}/${entry.identity}` } : entry;
    },
  };
}
