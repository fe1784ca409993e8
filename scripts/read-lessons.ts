import { readFileSync } from 'node:fs';
import type { Lesson } from '../host/playground/lessons.js';

const read = (name: string): string => readFileSync(new URL(`../examples/${name}`, import.meta.url), 'utf8');

export function readLessons(): Lesson[] {
  return JSON.parse(read('lessons.json')).map((lesson: Lesson) => ({ ...lesson, source: read(lesson.file) }));
}
