import * as cp from 'child_process'
export const list = (folder: string) => cp.execSync(`ls ${folder}`) // flaw: 78
