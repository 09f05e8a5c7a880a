import { useEffect, useState } from 'react'
import { useSearchParams } from 'react-router-dom'

function Raw({ html }) {
  return <div dangerouslySetInnerHTML={{ __html: html }} /> // flaw: 79
}

export function Page() {
  const [params] = useSearchParams()
  const [text, setText] = useState('')
  useEffect(() => { setText(params.get('text')) }, [params])
  return <main in={true}>Q &amp; A & more {text}<Raw html={text} /></main>
}
