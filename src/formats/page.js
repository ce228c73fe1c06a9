const filter=document.querySelector('input');filter.hidden=false;
filter.oninput=()=>{const text=filter.value.toLowerCase();
 for(const item of document.querySelectorAll('body>table tbody tr,figure,.causes'))
  item.hidden=!item.textContent.toLowerCase().includes(text)};
for(const head of document.querySelectorAll('th:not(.p)')){head.tabIndex=0;
 head.onkeydown=event=>{if(event.key=='Enter')head.click()};
 head.onclick=()=>{const body=head.closest('table').tBodies[0];
  const sign=head.getAttribute('aria-sort')=='ascending'?-1:1;
  for(const other of head.parentNode.cells)other.removeAttribute('aria-sort');
  head.setAttribute('aria-sort',sign>0?'ascending':'descending');
  const scale={ps:1e-3,ns:1,'µs':1e3,ms:1e6,s:1e9,'%':1};
  const key=row=>{const cell=row.cells[head.cellIndex],text=cell.textContent;
   if(cell.dataset.v)return +cell.dataset.v;
   const time=cell.matches('.r')&&/(-?[\d.]+) ?(%|[pnµm]?s)$/.exec(text);
   return time?time[1]*scale[time[2]]:text};
  const order=new Intl.Collator(undefined,{numeric:true}).compare;
  const rows=[...body.rows].map(row=>[key(row),row]);
  rows.sort(([a],[b])=>typeof a!=typeof b?(typeof a=='number'?-1:1)
   :sign*(typeof a=='number'?a-b:order(a,b)));
  body.replaceChildren();for(const[,row]of rows)body.append(row)}}
