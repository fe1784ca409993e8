import { MANIFEST } from '../manifest.js';

/** The page keeps these, so a worker that is stopped does not take the compiler with it. */
export interface CompilerFiles {
  llvm: WebAssembly.Module;
  resources: ArrayBuffer;
}

export async function download(path: string): Promise<Response> {
  const response = await fetch(path).catch(() => undefined);
  if (response?.ok) return response;
  throw new Error(
    `${path} could not be downloaded: ${response ? `status ${response.status}` : 'no connection'}`,
  );
}

/** `progress` is told the bytes so far. */
export async function downloadCompiler(progress: (bytes: number) => void): Promise<CompilerFiles> {
  let bytes = 0;
  const counted = async (path: string): Promise<Response> => {
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        progress((bytes += chunk.length));
        controller.enqueue(chunk);
      },
    });
    // Streaming compilation insists on this type, which not every static host knows.
    const headers = { 'Content-Type': 'application/wasm' };
    return new Response((await download(path)).body!.pipeThrough(counter), { headers });
  };
  const [module, archive] = await Promise.all([
    counted(MANIFEST.compiler.llvm),
    counted(MANIFEST.compiler.resources),
  ]);
  const [llvm, resources] = await Promise.all([WebAssembly.compileStreaming(module), archive.arrayBuffer()]);
  return { llvm, resources };
}
