" XMOS XC: C, and what XC adds to it.
if exists("b:current_syntax")
  finish
endif

runtime! syntax/c.vim

syntax keyword xcStatement par select when on transaction master slave
syntax keyword xcType chan chanend port timer hwtimer_t clock interface tileref
syntax keyword xcModifier in out buffered streaming client server unsafe alias movable extends service
syntax keyword xcConstant null
syntax keyword xcBuiltin isnull pinseq pinsneq timerafter move
" C reads <: and :> as brackets, and `ticks :> due` as a label.
silent! syntax clear cBracket cErrInBracket cErrInParen cParenError cUserCont cBitField
syntax match xcOperator "<:\|:>\|=>\|@"
syntax match xcAttribute "\[\[\h.\{-}\]\]"

highlight default link xcStatement Statement
highlight default link xcType Type
highlight default link xcModifier StorageClass
highlight default link xcConstant Constant
highlight default link xcBuiltin Function
highlight default link xcOperator Operator
highlight default link xcAttribute PreProc

let b:current_syntax = "xc"
