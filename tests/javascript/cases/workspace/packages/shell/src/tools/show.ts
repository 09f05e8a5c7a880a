import cp = require('child_process')
export default function (file: string) { return cp.execSync(`cat ${file}`) } // flaw: 78
