import { warmUp } from './engine/workers.js';
import { Page } from './page.js';

warmUp();
const page = new Page();
addEventListener('hashchange', () => page.followLink());
void page.followLink();
