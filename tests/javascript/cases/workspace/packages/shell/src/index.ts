export * from './tools/list.js'
export { default as show } from './tools/show'
