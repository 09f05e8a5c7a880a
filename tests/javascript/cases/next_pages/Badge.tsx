'use client'
export const Badge = ({ seller }) => <b>{seller.name}</b>
